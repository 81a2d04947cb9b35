/* input.h: turn a user's file into kernels that are ready to judge.
 * The file may be PTX, LLVM IR, CUDA or HIP, or hold several kernels, as Markdown and cuobjdump's
 * output and binaries do. Loading runs the front end, chooses targets, and infers a launch where
 * none is given. All that it returns lives in the caller's arena. */
#ifndef LANESMITH_ORACLE_INPUT_INPUT_H
#define LANESMITH_ORACLE_INPUT_INPUT_H
#include "core/kernel_file/load.h"
#include "oracle/infer/infer.h"
#include "oracle/input/binary.h"
#include "oracle/judge/pool.h"
#include "runners/compilers/frontend/frontend.h"

/* What a finding records of how it was found. Anyone may have written that record, so its
 * compiler's path and options are shown and compared, and never run. */
typedef struct FindingOrigin {
    const char *kernel_path;
    Target target; /* `installed` is the compiler here that has the finding's version, or NULL */
    bool needed_gpu;
    bool is_source;          /* its kernel is a user's CUDA or HIP, which loading refuses */
    const char *description; /* its verdict, target and compiler, for the user */
    const char *title;       /* its first line; NULL if it has none */
    const char *dispute;     /* if it repeats a disputed entry of crashes/; else NULL */
} FindingOrigin;

/* What to load: a file, or a finding's folder. */
typedef struct InputPath {
    const char *name;             /* as the user gave it; "-" for standard input */
    const FindingOrigin *finding; /* NULL for a file */
    const BinaryModule *module;   /* to load only this one of a binary; else NULL */
} InputPath;

/* Zeroed options are the defaults. */
typedef struct InputOptions {
    LaunchFlags flags;          /* these override the file's `lanesmith:` comment */
    const char *launch_from;    /* a file whose comment does so too, under `flags`; or NULL */
    StringList source_options;  /* for the front end */
    uint32_t inferred_launches; /* for each kernel; 0 for as many as are cheap */
    bool never_infer;           /* missing arguments are then an error */
    bool own_kind_only; /* a target, or --kernel, applies only to the kernels that it fits */
    bool takes_shipped; /* the builds may be the machine code that comes with a module */
} InputOptions;

/* One kernel of the file. A build is a target, with every field spelled out, to judge it on. */
typedef struct InputKernel {
    const char *path;
    const FindingOrigin *finding; /* as in InputPath */
    uint32_t line;                /* where it starts, if the file has several kernels; else 0 */
    const char *module_name;      /* in a binary; else NULL */
    Kernel kernel;                /* with at least one launch */
    UnlaunchedList unlaunched;    /* the module's kernels for which no launch could be inferred */
    Shipment shipment;
    bool has_own_launch; /* the options have not changed it */
    Target target;       /* what the file asks for, or else what suits it */
    TargetList asked;    /* those of the user's targets that apply to it */
    TargetList builds;   /* never empty; this and the next two are as in TargetChoice */
    uint32_t first_extra;
    const char *stand_in;
    StringList notes;        /* what was done to the file or left out, for the user */
    FrontendOutput compiled; /* for CUDA or HIP; else zeroed */
} InputKernel;

typedef LIST(InputKernel) InputKernelList;

typedef struct LoadedFile {
    /* In the file's order. IR that names no family of targets gives one for each family that is
     * asked for. Only with `own_kind_only` or `takes_shipped`, or for one module of a binary, can
     * there be none. */
    InputKernelList inputs;
    StringList problems; /* the errors of kernels that cannot be read, where others can */
} LoadedFile;

/* Whether the file is an executable, a library, an object or a fatbin, outside Triton's cache. */
bool input_is_binary(Arena *arena, const char *path);
/* Inferred launches suit the first target. */
bool input_load_all(Arena *arena, const InputPath *path, const InputOptions *options,
                    const JudgeSettings *judges, LoadedFile *file, Error *err);
/* Only the first kernel, with a note if there are others. `own_kind_only` must be off. */
bool input_load_first(Arena *arena, const InputPath *path, const InputOptions *options,
                      const JudgeSettings *judges, InputKernel *input, Error *err);
/* Its path, with its line or its module if the file has several. */
const char *input_name(Arena *arena, const InputKernel *input);
/* The user's targets, each completed from the input's own; or with none, the input's own.
 * For a finding, one without an @DIR gets the version that it records, if that is installed. */
TargetList input_targets(Arena *arena, const InputKernel *input, const JudgeSettings *settings);

#endif
