#include "reducer/localize/source/lcov.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"

static bool ends_in_path(const char *path, const char *end) {
    size_t length = strlen(path), end_length = strlen(end);
    return string_ends_with(path, end) &&
           (length == end_length || path[length - end_length - 1] == '/');
}

/* The longest path that fits. */
static SourceFile *find_file(SourceList *sources, const char *recorded) {
    while (string_starts_with(recorded, "./") || string_starts_with(recorded, "../"))
        recorded = strchr(recorded, '/') + 1;
    SourceFile *best = NULL;
    LIST_EACH(file, sources) {
        if (string_equal(recorded, file->path))
            return file;
        if ((ends_in_path(recorded, file->path) || ends_in_path(file->path, recorded)) &&
            (!best || strlen(file->path) > strlen(best->path)))
            best = file;
    }
    return best;
}

/* From "DA:LINE,COUNT". */
static bool add_count(Arena *arena, const char *fields, LineCoverage tests, SourceFile *file,
                      Error *err) {
    char *rest;
    unsigned long line = strtoul(fields, &rest, 10);
    if (rest == fields || *rest != ',')
        return FAIL(err, "expected DA:LINE,COUNT");
    if (line > file->line_count)
        return FAIL(err, "%s has no line %lu, so this is the coverage of another version",
                    file->path, line);
    if (!file->coverage_flags)
        file->coverage_flags = ARENA_ARRAY(arena, uint8_t, file->line_count + 1);
    file->is_measured |= tests == COVERAGE_FAILING;
    file->coverage_flags[line] |=
        (uint8_t)((tests == COVERAGE_FAILING ? COVERAGE_MEASURED : 0) |
                  (strtod(rest + 1, NULL) > 0 ? tests | COVERAGE_JUST_READ : 0));
    return true;
}

static bool read_records(Arena *arena, const char *path, char *rest, LineCoverage tests,
                         SourceList *sources, Error *err) {
    SourceFile *file = NULL;
    bool has_counts = false;
    for (uint32_t number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, "\r")] = '\0';
        if (string_starts_with(line, "SF:"))
            file = find_file(sources, line + strlen("SF:"));
        if (!file || !string_starts_with(line, "DA:"))
            continue;
        if (!add_count(arena, line + strlen("DA:"), tests, file, err)) {
            error_prefix(err, "%s:%u: ", path, number);
            return false;
        }
        has_counts = true;
    }
    return has_counts || FAIL(err, "%s has no lcov counts for any file in --source", path);
}

/* A header has a record for each file that includes it, so a miss shows only at the end. */
static void note_misses(LineCoverage tests, SourceList *sources) {
    LIST_EACH(file, sources) {
        for (uint32_t line = 0; file->coverage_flags && line <= file->line_count; line++) {
            if (tests == COVERAGE_FAILING && !(file->coverage_flags[line] & COVERAGE_JUST_READ))
                file->coverage_flags[line] |= COVERAGE_MISSED;
            file->coverage_flags[line] &= (uint8_t)~COVERAGE_JUST_READ;
        }
    }
}

bool lcov_read(Arena *arena, const char *path, LineCoverage tests, SourceList *sources,
               Error *err) {
    Arena scratch = {0};
    Bytes text;
    bool ok = file_read(&scratch, path, INT32_MAX, &text, err) &&
              read_records(arena, path, arena_string(&scratch, text.data), tests, sources, err);
    note_misses(tests, sources);
    arena_free(&scratch);
    return ok;
}
