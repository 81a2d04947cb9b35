/* sources.h: the files that may be mutated, held in memory as they were at the start. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_SOURCES_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_SOURCES_H
#include "core/base/error.h"
#include "core/base/list.h"
#include "core/base/text.h"

/* What coverage says of a line, as a set. */
typedef enum LineCoverage {
    COVERAGE_MEASURED = 1 << 0, /* the failing tests' coverage has a count for it */
    COVERAGE_FAILING = 1 << 1,
    COVERAGE_PASSING = 1 << 2,
    COVERAGE_MISSED = 1 << 3,    /* by one of the failing tests */
    COVERAGE_JUST_READ = 1 << 4, /* only while a file is read */
} LineCoverage;

typedef struct SourceFile {
    const char *path; /* within the tree */
    Bytes text;
    uint32_t line_count;
    uint8_t *coverage_flags; /* by line; NULL if no coverage names the file */
    bool is_measured;        /* the failing tests' coverage names it */
    bool is_suggested;       /* by the culprit pass */
} SourceFile;

typedef LIST(SourceFile) SourceList;

/* `path` from `folder` on, or NULL if it is outside. Both are absolute and have no links. */
const char *path_within(const char *folder, const char *path);

/* Each of `paths` is a file, or a folder whose files of known kinds are all taken. They must be
 * inside `tree`, which is absolute and has no links. */
bool sources_load(Arena *arena, const char *tree, const StringList *paths, SourceList *sources,
                  Error *err);
/* Marks the files that are named after the pass or hold its name as a string, and counts them. */
uint32_t sources_suggest(SourceList *sources, const char *pass);

#endif
