/* explain.h: what wrong code computes instead, in the terms of the kernel's own language.
 * The compiled code is run again on other inputs (samples.h). Then small edits of the kernel are
 * searched for one under which the reference gives what that code gave (edits.h, search.h).
 * The work is bounded: a large kernel gets fewer samples and edits, or only a title. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_EXPLAIN_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_EXPLAIN_H
#include "core/base/json.h"
#include "oracle/judge/judge.h"
#include "reducer/localize/explain/mistake.h"

typedef struct OtherMistake {
    MistakeKind mistake;
    const char *detail;
    uint32_t instr;
    const char *title;
    uint32_t line;
} OtherMistake;

typedef LIST(OtherMistake) OtherMistakes;

typedef struct Explanation {
    MistakeKind mistake; /* MISTAKE_UNKNOWN if no edit explains it */
    const char *detail;  /* the modifier, the other opcode, the width or the constant; or NULL */
    uint32_t instr;      /* Instr.id of the instruction that goes wrong; 0 if unknown */
    uint32_t line;       /* its Instr.line; 0 for a kernel that has a source */
    unsigned traits;     /* a set of Trait; empty unless the verdict is a miscompile */
    const char *title;   /* one line, always there */
    /* The edit only describes an effect, or another instruction may as well be at fault. The title
     * then says "as if". */
    bool is_ambiguous;
    OtherMistakes others; /* the edits that explain it as well, best first */
    /* Edits that give the wrong value too, but may do so by chance, as where a kernel has only
     * constants. They serve to compare two bugs, and are not for users. */
    OtherMistakes guesses;
    uint32_t launches, wrong_launches; /* that were tried */
} Explanation;

/* `judgement` blames the compiler. Its `code` is run if it was kept; else the kernel is compiled
 * once. The result is the same on every call, unless the code's is not. */
bool explain_bug(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                 Explanation *explanation, Error *err);
/* The title, how it is known, and a few of the other edits, as lines of plain text. */
const char *explanation_describe(Arena *arena, const Explanation *explanation);
/* The object that docs/formats.md describes. The caller releases it. */
json_t *explanation_json(const Explanation *explanation);

#endif
