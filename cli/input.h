/* input.h: a FILE operand with the launch flags, as kernels that are ready to judge. */
#ifndef LANESMITH_CLI_INPUT_H
#define LANESMITH_CLI_INPUT_H
#include <stdio.h>

#include "cli/builds.h"
#include "core/kernel_file/load.h"
#include "runners/compilers/frontend/frontend.h"

typedef struct InputSettings {
    LaunchFlags flags;
    const char *launch_from;
    StringList source_options;
    uint32_t inputs;
    bool never_infer;
    bool in_collection; /* a target then applies only to kernels of its own kind */
} InputSettings;

/* --grid, --block, --shared, --kernel, --arg, --launch-from, --inputs and --source-option. */
extern const Option launch_options[];

/* How a finding was found. It is a file's word, so it is shown and compared, and never run. */
typedef struct FindingOrigin {
    Target target;
    bool needed_gpu;
} FindingOrigin;

typedef struct Input {
    const char *path;
    uint32_t line;               /* where it starts, if the file has several kernels; else 0 */
    Kernel kernel;               /* with at least one launch */
    Target target;               /* what the file asks for, or else what suits it */
    TargetList asked;            /* those of the command line's targets that apply to it */
    TargetList builds;           /* all that `check` tries, as in Builds */
    uint32_t first_extra;        /* as in Builds */
    const char *stand_in;        /* likewise */
    bool has_own_launch;         /* the command line has not changed it */
    const char *provenance;      /* for a finding: what it was found as; else NULL */
    const FindingOrigin *origin; /* likewise */
    const char *dispute;         /* likewise, if it repeats a disputed entry of crashes/ */
    StringList notes;            /* what was done to the file or left out, for the user */
    FrontendOutput compiled;     /* for CUDA or HIP; else zeroed */
} Input;

/* One for each kernel of Markdown or of cuobjdump's output, in the file's order. IR that names no
 * family of targets gives one for each family that is asked for. */
typedef struct FileInputs {
    LIST(Input) inputs;  /* none if no target applies */
    StringList problems; /* the errors of kernels that cannot be read, where others can */
} FileInputs;

/* Without arguments from the file or the flags, infers launches that suit the first target. */
bool input_load_all(Arena *arena, const char *path, const InputSettings *settings,
                    const JudgeSettings *judges, FileInputs *file, Error *err);
/* Only the first, with a note if there are others. */
bool input_load(Arena *arena, const char *path, const InputSettings *settings,
                const JudgeSettings *judges, Input *input, Error *err);
/* The notes, and with `list_unmodelled` all that the reference cannot run. */
void input_print_notes(const Input *input, bool list_unmodelled, FILE *stream);
/* The targets given, or the input's own. What one leaves out, it takes from the input's. */
TargetList input_targets(Arena *arena, const Input *input, const JudgeSettings *settings);

#endif
