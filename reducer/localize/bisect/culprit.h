/* culprit.h: the cheap part of localising: the stage and pass, or the levels of ptxas.
 * It costs three to ten runs of one LLVM stage, or four of ptxas. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_CULPRIT_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_CULPRIT_H
#include "reducer/localize/bug.h"

enum { LEVEL_COUNT = 4 };

typedef enum CulpritKind {
    CULPRIT_STAGE,         /* no more than the stage is known, if that */
    CULPRIT_BISECTED_PASS, /* the bug appears when `pass` is allowed to run */
    CULPRIT_CRASHED_PASS,  /* the compiler named `pass` as it died */
    CULPRIT_WRONG_IR,      /* the reference finds the IR right before `pass`, and wrong after it */
    CULPRIT_INVALID_MIR,   /* LLVM's verifier refuses the MIR after `pass` */
    CULPRIT_OMITTED_PASS,  /* bisection cannot skip `pass`, but the bug goes if it is left out */
    CULPRIT_REPLACED_PASS, /* the bug goes with another allocator or selector in its place */
    CULPRIT_REQUIRED_PASS, /* some pass that cannot be skipped */
    CULPRIT_LEVELS,
} CulpritKind;

typedef struct Culprit {
    CulpritKind kind;
    const char *stage; /* NULL if unknown */
    const char *pass;  /* or NULL */
    /* For -opt-bisect-limit: of `exposing_pass`, or else of `pass`; 0 unless it was bisected. */
    uint32_t pass_number;
    const char *exposing_pass;   /* another one, without which the bug does not appear; or NULL */
    const char *complaint;       /* the verifier's, with CULPRIT_INVALID_MIR */
    const char *before, *after;  /* the code around `pass`, if finding it showed that; else NULL */
    Verdict levels[LEVEL_COUNT]; /* with CULPRIT_LEVELS */
    unsigned buggy_levels;       /* a bit for each of those that shows the bug */
} Culprit;

/* `judgement` blames a compiler, and was made with JUDGE_STAGE. To save time, culprit_find may
 * leave out the exposing pass. */
bool culprit_find(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                  Culprit *culprit, Error *err);
bool culprit_of_bug(const Bug *bug, Arena *arena, Culprit *culprit, Error *err);
/* Those that show the bug: "O2 O3". */
const char *culprit_levels(Arena *arena, const Culprit *culprit);
/* One line, the same for each kernel with this culprit: "opt: instcombine", "ptxas: O2 O3". */
const char *culprit_name(Arena *arena, const Culprit *culprit);

#endif
