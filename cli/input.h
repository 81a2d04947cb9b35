/* input.h: a FILE operand with the launch flags, as a kernel that is ready to judge. */
#ifndef LANESMITH_CLI_INPUT_H
#define LANESMITH_CLI_INPUT_H
#include <stdio.h>

#include "cli/judges.h"
#include "core/source/load.h"
#include "runners/frontend/frontend.h"

typedef struct InputSettings {
    LaunchFlags flags;
    const char *launch_from;
    StringList source_options;
    uint32_t inputs;
    bool never_infer;
} InputSettings;

/* --grid, --block, --shared, --kernel, --arg, --launch-from, --inputs and --source-option. */
extern const Option launch_options[];

typedef struct Input {
    const char *path;
    Kernel kernel;           /* with at least one launch */
    Target target;           /* what the file asks for, or else what suits it */
    const char *provenance;  /* for a finding: what it was found as; else NULL */
    StringList notes;        /* what was done to the file or left out, for the user */
    FrontendOutput compiled; /* for CUDA or HIP; else zeroed */
} Input;

/* Without arguments from the file or the flags, infers launches that suit the first target. */
bool input_load(Arena *arena, const char *path, const InputSettings *settings,
                const JudgeSettings *judges, Input *input, Error *err);
/* The notes, and with `list_unmodelled` all that the reference cannot run. */
void input_print_notes(const Input *input, bool list_unmodelled, FILE *stream);
/* The targets given, or the input's own. What one leaves out, it takes from the input's. */
TargetList input_targets(Arena *arena, const Input *input, const JudgeSettings *settings);

#endif
