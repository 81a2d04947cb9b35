/* variants.h: which other builds of a kernel show its bug. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_VARIANTS_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_VARIANTS_H
#include "oracle/versions/results.h"
#include "reducer/localize/bug.h"

typedef struct Variant {
    const char *aspect; /* "level", "selector", "option", "architecture" or "version" */
    const char *name;
    Verdict verdict;
    bool is_emulated;
    const char *sibling; /* as in a VersionResult */
} Variant;

typedef LIST(Variant) VariantList;

/* Appends llc's instruction selectors, or another stage's options and architectures. One that
 * cannot be tried here is VERDICT_UNSUPPORTED. `options` are for the judges that this opens. */
bool variants_try(const Bug *bug, Arena *arena, const JudgeOptions *options, VariantList *variants,
                  Error *err);
void variants_add_versions(Arena *arena, const VersionResults *versions, VariantList *variants);
/* Appends a build that ran on the bug's own runner. */
void variants_add(const Bug *bug, Arena *arena, const char *aspect, const char *name,
                  Verdict verdict, VariantList *variants);

#endif
