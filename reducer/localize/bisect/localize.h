/* localize.h: all that can be found out about a bug without the compiler's source. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_LOCALIZE_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_LOCALIZE_H
#include "core/base/json.h"
#include "reducer/localize/bisect/change.h"
#include "reducer/localize/bisect/cures.h"
#include "reducer/localize/bisect/slice.h"
#include "reducer/localize/bisect/variants.h"
#include "reducer/localize/explain/explain.h"

typedef struct LocalizeOptions {
    JudgeOptions judge;
    bool quick; /* leave out the cures, and the other selectors, options, architectures and versions
                 */
} LocalizeOptions;

typedef struct Localization {
    Explanation explanation;
    Culprit culprit;
    Change change;
    Cures cures;
    VariantList variants;
    VersionResults versions; /* which are among the variants too */
    Slice slice;             /* empty, with no problem, if the compiler wrote no code */
} Localization;

bool localize_bug(const Bug *bug, Arena *arena, const LocalizeOptions *options,
                  Localization *localization, Error *err);

/* The parts in words, as plain text. Each is NULL where there is nothing to say. */
const char *localization_describe_culprit(Arena *arena, const Localization *localization);
const char *localization_describe_variants(Arena *arena, const Localization *localization);
const char *localization_describe_slice(Arena *arena, const Localization *localization);
const char *localization_slice_text(Arena *arena, const Localization *localization);
/* The members that docs/formats.md lists. The caller releases it. */
json_t *localization_json(const Localization *localization);

#endif
