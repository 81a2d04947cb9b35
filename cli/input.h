/* input.h: a FILE operand with the launch flags, as a kernel that is ready to judge. */
#ifndef LANESMITH_CLI_INPUT_H
#define LANESMITH_CLI_INPUT_H
#include "cli/judges.h"
#include "core/source/load.h"

typedef struct InputSettings {
    LaunchFlags flags;
    const char *launch_from;
} InputSettings;

/* --grid, --block, --shared, --kernel, --arg and --launch-from. */
extern const Option launch_options[];

typedef struct Input {
    const char *path;
    Kernel kernel;          /* with at least one launch */
    Target target;          /* what the file asks for, or else what suits it */
    const char *provenance; /* for a finding: what it was found as; else NULL */
} Input;

bool input_load(Arena *arena, const char *path, const InputSettings *settings, Input *input,
                Error *err);
/* The targets given, or the input's own. What one leaves out, it takes from the input's. */
TargetList input_targets(Arena *arena, const Input *input, const JudgeSettings *settings);

#endif
