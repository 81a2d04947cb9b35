/* runner.h: a runner is one way to execute compiled code: a GPU, this CPU, or an emulator.
 * An image is a compiler's output, with any number of kernels in it. A session is an open runner,
 * and holds one loaded image at a time.
 * Whatever the compiled code does is an Outcome. A failure of the machine (no driver, a lost GPU,
 * a missing tool) is an Error, so it is never blamed on a compiler. */
#ifndef LANESMITH_RUNNERS_RUNNER_H
#define LANESMITH_RUNNERS_RUNNER_H
#include "core/exec/outcome.h"
#include "core/program/launch.h"
#include "runners/gpu.h"

struct Function;
struct MachineTrace;

typedef struct RunnerConfig {
    Arch arch;
    const char *tool_folder;     /* the compiler's: look here first for nvdisasm or ld.lld */
    uint32_t gpu;                /* among the visible ones */
    const char *shared_executor; /* the socket of an executor that others use too, or NULL */
    const char *compiler;        /* its path, or NULL; it builds a GPU's known-answer kernel */
    const char *compiler_name;   /* for messages */
} RunnerConfig;

typedef struct RunRequest {
    const char *kernel; /* its name in the image */
    const Launch *launch;
    double timeout_seconds; /* on hardware */
    uint64_t max_steps;     /* in an emulator, summed over threads */
    /* Log accesses, at least to the buffers that are atomically accessed in this
     * log of the reference's. NULL for no log; GPUs give none. */
    const AccessLog *watch;
    uint64_t junk;        /* emulator: seeds whatever the kernel has not written */
    uint32_t assumptions; /* emulator: the assumptions to reverse, as a set of bits */
    uint32_t group_order; /* emulator: which lanes run first; 0 is the default */
    /* Each run starts from the image's initial values, and gives these after the arguments'
     * buffers, in this order. One that the image lacks makes the run RUN_UNSUPPORTED. */
    OutputVariableList variables;
    uint32_t call_depth;        /* as in the reference's Outcome; 0 if unknown */
    uint64_t alloca_bytes;      /* likewise */
    struct MachineTrace *trace; /* emulator: records or patches the run; or NULL */
} RunRequest;

typedef struct RunnerSession RunnerSession; /* each runner casts this to its own type */

typedef struct Runner {
    const char *name; /* "sass", "cuda", "gcn", "hip" or "x86" */
    bool is_hardware;
    bool remembers_code; /* loading is slow, unless an earlier image had the same functions */
    const char *const *assumption_names; /* by bit, NULL-terminated; NULL for none */
    uint32_t group_orders;               /* choices of RunRequest.group_order; 0 if it has none */

    /* The GPUs of a family that it can use. NULL unless it runs code on one. */
    const GpuList *(*find_gpus)(ArchFamily family);
    /* Rewrites a launch of `function` into the one that `run` needs, and returns NULL or the
     * reason why it cannot call the function. NULL if it runs every launch as it is. */
    const char *(*fit_launch)(Arena *arena, const struct Function *function, Launch *launch);

    /* Fails, saying why, if this machine cannot run code for the architecture. */
    RunnerSession *(*open)(const RunnerConfig *config, Error *err);
    /* Replaces the image: a cubin, or an object as llc wrote it. Keeps its own copy. */
    bool (*load)(RunnerSession *session, Bytes image, Error *err);
    bool (*run)(RunnerSession *session, Arena *arena, const RunRequest *request, Outcome *outcome,
                Error *err);
    /* One line for reports, such as the GPU and its driver. */
    const char *(*describe)(const RunnerSession *session);
    /* Emulator: a loaded kernel's machine code as text. Else NULL. */
    bool (*listing)(RunnerSession *session, const char *kernel, Text *out, Error *err);
    /* Hardware: the next run gets a fresh process, with the same image. Else NULL. */
    void (*restart)(RunnerSession *session);
    void (*close)(RunnerSession *session);
} Runner;

/* The layers above define these, and the table in target.c gives each to a target. */
extern const Runner sass_runner, cuda_runner, gcn_runner, hip_runner, x86_runner;

#endif
