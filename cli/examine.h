/* examine.h: what `localize` and `report` share: from a FILE operand to its fault. */
#ifndef LANESMITH_CLI_EXAMINE_H
#define LANESMITH_CLI_EXAMINE_H
#include "cli/results.h"
#include "reducer/localize/bisect/localize.h"

typedef struct ExamineSettings {
    JudgeSettings judge;
    InputSettings input;
    bool quick;
} ExamineSettings;

#define QUICK_HELP "do not try other selectors, options, architectures and versions"

/* Zeroed before use. Close its pool afterwards, even on failure. */
typedef struct Examination {
    JudgePool pool;
    Input input;
    Result result;
    Bug bug;
    Localization localization;
} Examination;

/* Loads one kernel with one target of its own, for a command that works on one fault. Where the
 * file has several kernels or builds, that is the first to show a fault, a firm one if any does. */
bool examine_choose(Arena *arena, const char *path, const InputSettings *settings,
                    const JudgeSettings *judges, JudgePool *pool, Input *input, Error *err);
/* Judges the examination's input and opens its fault. A kernel that shows none is an error. */
bool examine_input(Arena *arena, const ExamineSettings *settings, Examination *examination,
                   Error *err);
/* Loads the file, does that, and localises its fault. */
bool examine_file(Arena *arena, const char *path, const ExamineSettings *settings,
                  Examination *examination, Error *err);

#endif
