/* variants.h: which other builds of a kernel show its bug. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_VARIANTS_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_VARIANTS_H
#include "reducer/localize/bug.h"

typedef struct Variant {
    const char *aspect; /* "level", "selector", "option", "architecture" or "version" */
    const char *name;
    Verdict verdict;
    bool is_emulated;
} Variant;

typedef LIST(Variant) VariantList;

/* Appends llc's instruction selectors, or ptxas's options and architectures, and then the other
 * installed versions of the compiler. One that cannot be tried here is VERDICT_UNSUPPORTED.
 * `options` are for the judges that this opens. */
bool variants_try(const Bug *bug, Arena *arena, const JudgeOptions *options, VariantList *variants,
                  Error *err);
/* Appends a build that ran on the bug's own runner. */
void variants_add(const Bug *bug, Arena *arena, const char *aspect, const char *name,
                  Verdict verdict, VariantList *variants);

#endif
