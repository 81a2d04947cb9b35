/* localize_source.h: `localize --source`, which ranks a compiler's lines by mutating them. */
#ifndef LANESMITH_CLI_LOCALIZE_SOURCE_H
#define LANESMITH_CLI_LOCALIZE_SOURCE_H
#include "cli/examine.h"
#include "reducer/localize/source/ranking.h"
#include "reducer/localize/source/workspace.h"

typedef struct SourceSettings {
    StringList paths, failing, passing, coverage, passing_coverage;
    const char *build, *folder;
    double seconds, cpu_seconds, build_seconds;
    uint32_t most_mutants, top;
    Formula formula;
    Isolation isolation;
} SourceSettings;

extern const Option source_options[];

/* Whether any of those options was given. */
bool source_settings_given(const SourceSettings *settings);
/* `file` is the failing kernel, or NULL. Changes the current folder's view for good. */
ExitStatus localize_source(Arena *arena, const SourceSettings *settings,
                           const ExamineSettings *examine, const char *file, bool json, Error *err);

#endif
