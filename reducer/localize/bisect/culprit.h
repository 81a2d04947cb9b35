/* culprit.h: the cheap part of localising: the stage and pass, or the levels of ptxas.
 * It costs about ten runs of one LLVM stage, or four of ptxas. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_CULPRIT_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_CULPRIT_H
#include "reducer/localize/bug.h"

enum { LEVEL_COUNT = 4 };

typedef enum CulpritKind {
    CULPRIT_STAGE,         /* no more than the stage is known, if that */
    CULPRIT_BISECTED_PASS, /* the bug appears when `pass` is allowed to run */
    CULPRIT_CRASHED_PASS,  /* the compiler named `pass` as it died */
    CULPRIT_REQUIRED_PASS, /* the bug stays with every optional pass skipped */
    CULPRIT_LEVELS,
} CulpritKind;

typedef struct Culprit {
    CulpritKind kind;
    const char *stage;           /* NULL if unknown */
    const char *pass;            /* or NULL */
    uint32_t pass_number;        /* for -opt-bisect-limit; 0 unless it was bisected */
    Verdict levels[LEVEL_COUNT]; /* with CULPRIT_LEVELS */
    unsigned buggy_levels;       /* a bit for each of those that shows the bug */
} Culprit;

/* `judgement` blames a compiler, and was made with JUDGE_STAGE. */
bool culprit_find(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                  Culprit *culprit, Error *err);
bool culprit_of_bug(const Bug *bug, Arena *arena, Culprit *culprit, Error *err);
/* Those that show the bug: "O2 O3". */
const char *culprit_levels(Arena *arena, const Culprit *culprit);
/* One line, the same for each kernel with this culprit: "opt: instcombine", "ptxas: O2 O3". */
const char *culprit_name(Arena *arena, const Culprit *culprit);

#endif
