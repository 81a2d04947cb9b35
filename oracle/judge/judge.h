/* judge.h: a judge takes kernels and gives each a verdict. It runs the reference, compiles the
 * kernel, runs the compiled code, and compares the two outcomes. Every command is a loop around it.
 *
 * A judge serves one target on one runner. Start-up dominates a compiler's cost, so give it many
 * kernels at once: it compiles them in batches, and splits a batch that does not compile.
 * A failure of the machine is an Error, never a verdict. */
#ifndef LANESMITH_ORACLE_JUDGE_JUDGE_H
#define LANESMITH_ORACLE_JUDGE_JUDGE_H
#include "core/program/kernel.h"
#include "oracle/judge/verdict.h"
#include "runners/compilers/pipeline.h"

typedef struct Judge Judge;
typedef LIST(Judge *) JudgeList;

typedef enum RunnerChoice { RUNNER_AUTO, RUNNER_GPU, RUNNER_EMULATOR } RunnerChoice;

/* Zeroed options are the defaults. */
typedef struct JudgeOptions {
    RunnerChoice runner;
    uint32_t gpu_plus_one;       /* Gpu.index + 1; 0 for the first that fits */
    const char *shared_executor; /* as in RunnerConfig */
    double run_seconds;          /* --timeout */
    double compile_seconds;      /* --compile-timeout: CPU time for one kernel */
    uint64_t max_steps;          /* for the reference */
} JudgeOptions;

/* What to do beyond the first comparison. */
typedef enum JudgeFlags {
    /* Grade the evidence of a mismatch. It is unconfirmed if it vanishes in a fresh process, with
     * other junk, with an assumption reversed, or without IR's unchecked promises, or if PTX
     * permits the result too. */
    JUDGE_REPLAY = 1 << 0,
    /* Name the stage that has the bug, by running the reference on each stage's output. */
    JUDGE_STAGE = 1 << 1,
    /* Look for a build of the kernel that agrees. Costs a compilation for each mismatch. */
    JUDGE_CONTROL = 1 << 2,
    /* Where the emulator agrees, try its other orders of lane groups too. */
    JUDGE_ORDERS = 1 << 3,
    /* Where the code agrees, see that it was not by the luck of the reference's schedule. */
    JUDGE_SCHEDULES = 1 << 4,
    JUDGE_ALL_CHECKS = (1 << 5) - 1,
    /* Call a run a hang after a small part of the usual limits. This and the next are for a
     * reducer, which confirms its result in full. */
    JUDGE_QUICK = 1 << 5,
    /* Run no compiled code: a kernel that compiles agrees. */
    JUDGE_BUILD_ONLY = 1 << 6,
    /* Set Judgement.code for each kernel that ran. */
    JUDGE_KEEP_CODE = 1 << 7,
    /* With JUDGE_BUILD_ONLY: stop at the first kernel that does not compile. All others agree. */
    JUDGE_FIRST_FAILURE = 1 << 8,
    /* With JUDGE_KEEP_CODE: its listing too, which may take a start of the disassembler. */
    JUDGE_KEEP_LISTING = 1 << 9,
} JudgeFlags;

typedef struct CompiledCode {
    Bytes image;         /* shared by the kernels that were compiled together */
    const char *symbol;  /* the kernel's name in it */
    const char *listing; /* with JUDGE_KEEP_LISTING, if an emulator ran it; else NULL */
} CompiledCode;

typedef struct Judgement {
    Verdict verdict;
    Evidence evidence;
    const char *detail;  /* NULL on plain agreement */
    const char *caveat;  /* why the evidence is unconfirmed; `detail` ends with it. Else NULL */
    const char *stage;   /* to blame, such as "nvcc" or "llc"; NULL if unknown or none */
    const char *control; /* a target that agrees on the same runner, or NULL */
    const char *note;    /* for a source: what stood in for its reference; or NULL */
    uint32_t launch;     /* the one that shows the verdict; the outcomes are its */
    Outcome expected, actual; /* `buffers` is NULL in one that did not finish */
    uint64_t expected_hash, actual_hash;
    bool lacks_reference; /* `expected` is the control's, so nothing was checked for UB */
    CompiledCode code;
} Judgement;

/* Whether the verdict blames the compiler, and the evidence is not unconfirmed. */
static inline bool judgement_is_confirmed_bug(const Judgement *judgement) {
    return verdict_blames_compiler(judgement->verdict) &&
           judgement->evidence != EVIDENCE_UNCONFIRMED;
}

/* Whether the stage at fault is nvcc or clang. */
bool judgement_blames_frontend(const Judgement *judgement);
/* A copy whose strings and outcomes are in `arena`, but for its `code`. */
Judgement judgement_keep(Arena *arena, const Judgement *judgement);
/* Makes a match `partial`, and adds to its detail what was left out. */
void judgement_add_gap(Arena *arena, Judgement *judgement, const char *gap);

/* Finds the compiler and opens the runner; the error says what is missing.
 * The strings of `target` must outlive the judge. */
Judge *judge_open(const Target *target, const JudgeOptions *options, Error *err);
/* Appends the target's judge. With `both`, where it has a GPU runner and an emulator,
 * appends one for each, the GPU's first. Close those appended even on failure. */
bool judges_open(Arena *arena, const Target *target, const JudgeOptions *options, bool both,
                 JudgeList *judges, Error *err);
/* Another judge on the same runner and compiler, with only the last stage. */
Judge *judge_open_back_end(const Judge *judge, Error *err);
void judge_close(Judge *judge);
/* Whether judge_open would succeed. */
bool judge_can_run(const Target *target, const JudgeOptions *options, Error *why_not);

/* Fills one judgement for each kernel, in `arena`. `flags` is a set of JudgeFlags.
 * The kernels must be in one language, be for the target's family, and each have a launch.
 * A single kernel is compiled under its own names, from its original text if it has one.
 * If one has a source, all must. Each is then compiled alone, and the details name its lines. */
bool judge_kernels(Judge *judge, Arena *arena, const Kernel *kernels, uint32_t count,
                   unsigned flags, Judgement *judgements, Error *err);

typedef struct Reruns {
    uint32_t runs, failed;
} Reruns;

/* Judges one kernel several times, since a GPU need not fail every time. `judgement` is that of
 * the first run that blames the compiler, or else of the last. */
bool judge_repeatedly(Judge *judge, Arena *arena, const Kernel *kernel, uint32_t times,
                      unsigned flags, Judgement *judgement, Reruns *reruns, Error *err);

/* Like judge_kernels, but a control build stands in where the reference does not model a kernel.
 * That build, which is `control`'s, must give one result in several runs, or the verdict is
 * `unspecified`. */
bool judge_against(Judge *judge, Judge *control, Arena *arena, const Kernel *kernels,
                   uint32_t count, unsigned flags, Judgement *judgements, Error *err);

/* Until judge_release_module, kernels of this module that are judged one at a time share one build
 * for each target, and one loading of it. `shipped` is the machine code for a target that is
 * `shipped`, and otherwise empty. Both must last until then. */
void judge_hold_module(Judge *judge, const Module *module, Bytes shipped);
void judge_release_module(Judge *judge);

/* Warms the runner's cache for kernels that will each be judged alone. It changes no result. */
void judge_prefetch(Judge *judge, const Module *const *modules, uint32_t count, bool with_controls);

/* The stages that compile `language` for the judge's target. */
bool judge_pipeline(Judge *judge, Arena *arena, const Language *language, Pipeline *pipeline,
                    Error *err);
/* The kernel's text as the compiler gets it when it is judged alone. */
Bytes judge_source(const Judge *judge, Arena *arena, const Kernel *kernel);
/* For a target that is `as_cxx`: the kernel as a file of CUDA or HIP, with one of its launches. */
Bytes judge_cxx_file(const Judge *judge, Arena *arena, const Kernel *kernel, uint32_t launch);
/* Compiles the kernel alone, and runs nothing. */
bool judge_build(Judge *judge, Arena *arena, const Kernel *kernel, Pipeline *pipeline, Build *build,
                 Error *err);
/* Judges one stage, which may differ from the target's own, on `input`: the kernel as the stages
 * before it left it. The reference runs an output that is PTX or IR, and the runner any other.
 * Only the first launch is tried. `build->outputs[0]` is the stage's output.
 * `bug` is a judgement of that launch, or NULL: IR that permits its wrong result is a miscompile.
 */
bool judge_stage(Judge *judge, Arena *arena, const Kernel *kernel, const Stage *stage, Bytes input,
                 const Judgement *bug, Verdict *verdict, Build *build, Error *err);
/* Runs `text`, which is what a compiler has made of the kernel so far, in the reference. Only the
 * first launch is tried. It `shows_bug` if it has the verdict of `bug`, a judgement of that launch,
 * and for a miscompile just the same result, or poison where that is wrong. */
Verdict judge_intermediate(Judge *judge, const Kernel *kernel, const Language *language, Bytes text,
                           const Judgement *bug, bool *shows_bug);
/* The kernel's machine code, or llc's PTX, as text. Fails on a runner that has no listing. */
bool judge_listing(Judge *judge, Arena *arena, const Kernel *kernel, Text *out, Error *err);

const Target *judge_target(const Judge *judge);
const JudgeOptions *judge_get_options(const Judge *judge);
/* How to print a kernel so that this compiler reads it. */
PrintOptions judge_print_options(const Judge *judge);
const char *judge_compiler_version(const Judge *judge);
const char *judge_compiler_path(const Judge *judge);
/* "sass", "cuda", "gcn", "hip", "x86" or "ptx"; and its one-line description. */
const char *judge_runner_name(const Judge *judge);
const char *judge_runner_description(const Judge *judge);
bool judge_uses_hardware(const Judge *judge);

#endif
