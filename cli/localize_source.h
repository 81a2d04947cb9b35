/* localize_source.h: the options and the output of `localize --source`, which ranks a compiler's
 * lines by mutating them. */
#ifndef LANESMITH_CLI_LOCALIZE_SOURCE_H
#define LANESMITH_CLI_LOCALIZE_SOURCE_H
#include "cli/command.h"
#include "reducer/localize/source/session.h"

typedef struct SourceSettings {
    SourceOptions options;
    uint32_t top; /* lines to show */
} SourceSettings;

extern const Option source_options[];

/* Whether any of those options was given. */
bool source_settings_given(const SourceSettings *settings);
/* `file` is the failing kernel, or NULL. Changes the process's current folder for good. */
ExitStatus localize_source(Arena *arena, const SourceSettings *settings,
                           const JudgeSettings *judges, const InputOptions *input, const char *file,
                           bool json, Error *err);

#endif
