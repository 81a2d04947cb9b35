/* verdict.h: a verdict is what the judge says of a kernel. Its evidence says how far to trust it,
 * by what ran the compiled code. */
#ifndef LANESMITH_ORACLE_JUDGE_VERDICT_H
#define LANESMITH_ORACLE_JUDGE_VERDICT_H
#include <stdbool.h>

typedef enum Verdict {
    VERDICT_AGREE,
    VERDICT_MISCOMPILE,
    VERDICT_ATOMICITY,
    VERDICT_HANG,
    VERDICT_FAULT,
    VERDICT_COMPILER_CRASH,
    VERDICT_COMPILER_HANG,
    VERDICT_REJECTED,
    VERDICT_UNDEFINED,
    VERDICT_UNSPECIFIED,
    VERDICT_UNSUPPORTED,
    VERDICT_PARTIAL, /* what was compared matched, but results or kernels were left out */
    VERDICT_COUNT,
} Verdict;

/* Weakest first. EVIDENCE_NONE: nothing ran. */
typedef enum Evidence {
    EVIDENCE_NONE,
    EVIDENCE_UNCONFIRMED,
    EVIDENCE_EMULATED,
    EVIDENCE_HARDWARE,
    EVIDENCE_COUNT
} Evidence;

const char *verdict_name(Verdict verdict);
bool verdict_parse(const char *name, Verdict *verdict);
/* Whether something was compared, and all of that matched: `agree` or `partial`. */
bool verdict_matches(Verdict verdict);
bool verdict_blames_compiler(Verdict verdict);
/* Of those, the ones where the kernel compiled and then ran wrongly. */
bool verdict_blames_code(Verdict verdict);
/* NULL for EVIDENCE_NONE. */
const char *evidence_name(Evidence evidence);
/* For people, who would take "hardware" beside a compiler's crash to mean that a GPU ran. */
const char *evidence_label(Verdict verdict, Evidence evidence);
bool evidence_parse(const char *name, Evidence *evidence);

#endif
