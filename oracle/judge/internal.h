/* internal.h: what the judge's own files share.
 * A test case is one kernel on its way to a verdict. judge_kernels runs the reference on each
 * (expect.c), compiles them together (batch.c), runs them (execute.c) and compares (compare.c).
 * The other files then qualify that verdict, or say more about a bug. */
#ifndef LANESMITH_ORACLE_JUDGE_INTERNAL_H
#define LANESMITH_ORACLE_JUDGE_INTERNAL_H
#include "oracle/judge/source_build.h"
#include "oracle/reference/reference.h"

typedef struct HeldBuild {
    const char *target; /* its name */
    Build build;
} HeldBuild;

/* See judge_hold_module. */
typedef struct HeldModule {
    Arena arena;
    const Module *module; /* NULL if none is held */
    Bytes shipped;
    LIST(HeldBuild) builds;
    const char *loaded; /* the start of the image that the runner has, if that is one of these */
} HeldModule;

struct Judge {
    Arena arena;
    Target target;
    JudgeOptions options;
    Toolchain tools;
    Frontends frontends; /* for kernels that have a source */
    const Runner *runner;
    RunnerSession *session;
    HeldModule held;
};

typedef struct TestCase {
    const Kernel *kernel;
    const char **entries; /* for each launch: the function that it starts */
    Launch *launches;     /* as the runner needs them */
    Outcome *expected;    /* for each launch */
    const char *prefix;   /* of its names in the image that is loaded */
    Judgement *judgement;
    bool is_quick, has_failed_build;
    bool lacks_reference; /* `expected` comes from another build */
    bool is_control;      /* its runs fill `expected`, instead of being compared with it */
    bool needs_promises;  /* case_check_promises found so */
} TestCase;

/* Under JUDGE_QUICK, time limits are divided by this. */
enum { QUICK_DIVISOR = 10 };

/* Another run of the reference may take this many times the steps of the first. */
enum { STEP_GROWTH = 8 };

/* Below, the judged launch is the one that the case's Judgement.launch names. */

/* judge.c */

/* judge_kernels for kernels without a source. `tests` has room for each, and for one kernel ends up
 * as its case. */
bool judge_cases(Judge *judge, Arena *arena, const Kernel *kernels, uint32_t count, unsigned flags,
                 Judgement *judgements, TestCase *tests, Error *err);

/* source.c */

/* The kernel itself; or if it has a source, the output of the judge's front end. */
const Kernel *source_kernel_for(Judge *judge, Arena *arena, const Kernel *kernel, Error *err);
bool source_judge(Judge *judge, Arena *arena, const Kernel *kernel, unsigned flags,
                  Judgement *judgement, Error *err);

/* expect.c */

/* Runs the reference on each launch. Unless all end well, sets the verdict. */
bool case_run_reference(Judge *judge, Arena *arena, TestCase *test, Error *err);
/* Runs the judged launch again, for the same outputs. */
bool case_rerun_reference(const Judge *judge, Arena *arena, const TestCase *test,
                          ReferenceOptions options, Outcome *outcome);
/* A stage's output, which is PTX or IR; NULL if it cannot be read. */
const Module *judge_read_output(const Judge *judge, Arena *arena, const Language *language,
                                Bytes text);
/* Runs such a module in the reference. Fails if it is NULL. `is_concrete`: as a runner would, with
 * one number in place of bounds. */
bool case_interpret_output(const Judge *judge, Arena *arena, const TestCase *test,
                           const Module *module, bool is_concrete, Outcome *outcome);

/* schedules.c */

/* What another schedule of the threads changes; each includes those before it. */
typedef enum ScheduleEffect {
    SCHEDULE_CHANGES_NOTHING,
    SCHEDULE_CHANGES_BOUNDS, /* to others that overlap them */
    SCHEDULE_CHANGES_VARIABLES,
    SCHEDULE_CHANGES_ARGUMENTS,
    SCHEDULE_CHANGES_TERMINATION, /* whether the kernel ends well */
} ScheduleEffect;

/* For the judged launch. In TestCase.expected, bounds grow to hold those of every schedule, and
 * an output that changes otherwise becomes unspecified. */
ScheduleEffect case_vary_schedule(const Judge *judge, Arena *arena, const TestCase *test);

/* compare.c */

typedef struct Comparison {
    Verdict verdict;
    const char *detail;
} Comparison;

/* `interpreted`: a reference produced `actual`, so its log shows orderings. */
Comparison compare_outcomes(const Judge *judge, Arena *arena, const Launch *launch,
                            const Outcome *expected, const Outcome *actual, bool interpreted);

/* completeness.c */

/* Of several launches, the first of the highest severity gives the verdict. */
typedef enum Severity {
    SEVERITY_IGNORED, /* partial, but only for one inferred launch's inputs */
    SEVERITY_AGREE,
    SEVERITY_PARTIAL,
    SEVERITY_UNDECIDED, /* such as unsupported */
    SEVERITY_BUG,
} Severity;

Severity case_severity(const TestCase *test, uint32_t launch, Verdict verdict);
/* For a match: makes it `partial` if a kernel was left out, or wrote nothing. */
void case_note_gaps(Arena *arena, const TestCase *test);

/* execute.c */

/* With no time limit, which only hardware needs. */
RunRequest run_request_for(Arena *arena, const char *prefix, const char *entry,
                           const Launch *launch, const Outcome *expected);
/* For a verdict that blames the compiler. `caveat` must last as long as `arena`. */
void judgement_unconfirm(Arena *arena, Judgement *judgement, const char *caveat);
/* Runs each launch from the loaded image, and sets the verdict and its evidence. */
bool case_execute(Judge *judge, Arena *arena, const TestCase *test, unsigned flags, Error *err);
/* Whether the judged launch agrees, from the loaded image. */
bool case_agrees(Judge *judge, const TestCase *test, bool *agrees, Error *err);

/* against.c */

/* Fills `expected` from the loaded image. Unless all runs end well and alike, sets the verdict. */
bool case_run_control(Judge *judge, Arena *arena, const TestCase *test, Error *err);

/* stage.c */

/* The first stage whose output is wrong; NULL if that cannot be told. */
const char *case_find_stage(const Judge *judge, Arena *arena, const TestCase *test,
                            const Pipeline *pipeline, const Build *build);
/* The language in which the reference runs the stage's output; NULL if the runner takes it. */
const Language *judge_interpreted_output(const Judge *judge, const Stage *stage);
/* The verdict on the first launch in a module from judge_read_output. `bug` is as for judge_stage.
 */
Verdict case_judge_output(const Judge *judge, Arena *arena, const TestCase *test,
                          const Module *module, const Judgement *bug);

/* control.c */

/* Whether the judged launch agrees when it is built for `target`. Replaces the loaded image. */
bool case_agrees_on(Judge *judge, TestCase *test, const Target *target, bool *agrees, Error *err);
/* Sets the judgement's control. Replaces the loaded image. */
bool case_find_control(Judge *judge, Arena *arena, TestCase *test, Error *err);

/* permitted.c */

/* Marks a divergence as unconfirmed if PTX permits another result, and the code gave that one. */
void case_check_alternatives(const Judge *judge, Arena *arena, const TestCase *test);
/* The same if IR permits it with the fast-math flags that opt may infer. */
void case_check_inferred_flags(const Judge *judge, Arena *arena, const TestCase *test);
/* The same for any bug of libNVVM's, if the kernel is not all NVVM IR. */
void case_check_nvvm_support(const Judge *judge, Arena *arena, const TestCase *test);
/* The same if it needs a compiler option that relaxes float arithmetic. Replaces the image. */
bool case_check_options(Judge *judge, Arena *arena, TestCase *test, Error *err);

/* promises.c */

/* Marks a divergence in IR as unconfirmed if it needs a promise that the reference does not check.
 * Replaces the loaded image. */
bool case_check_promises(Judge *judge, Arena *arena, TestCase *test, Error *err);

/* batch.c */

/* Compiles and runs prepared cases of one language. It may reorder them. */
bool cases_judge(Judge *judge, Arena *arena, TestCase *tests, uint32_t count, unsigned flags,
                 Error *err);
Verdict verdict_of_failed_build(const Build *build);

/* compile.c */

double judge_compile_seconds(const Judge *judge, Bytes source);
/* Builds the kernel alone for `target`, which has the judge's compilers. */
bool judge_build_for(Judge *judge, Arena *arena, const Kernel *kernel, const Target *target,
                     bool is_quick, Pipeline *pipeline, Build *build, Error *err);
/* Gives the image to the runner, unless it is one of the held module's that the runner has. */
bool judge_load(Judge *judge, Bytes image, Error *err);

#endif
