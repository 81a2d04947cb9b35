/* trial.h: what the judge's own files share. */
#ifndef LANESMITH_ORACLE_JUDGE_TRIAL_H
#define LANESMITH_ORACLE_JUDGE_TRIAL_H
#include "oracle/judge/judge.h"
#include "oracle/reference/reference.h"

struct Judge {
    Arena arena;
    Target target;
    JudgeOptions options;
    Toolchain tools;
    const Runner *runner;
    RunnerSession *session;
};

/* One kernel on its way to a verdict. */
typedef struct Trial {
    const Kernel *kernel;
    const char **entries; /* for each launch: the function that it starts */
    Launch *launches;     /* as the runner needs them */
    Outcome *expected;    /* for each launch */
    const char *prefix;   /* of its names in the image that is loaded */
    Judgement *judgement;
    bool is_quick;
    bool lacks_reference; /* `expected` comes from another build */
    bool is_control;      /* its runs fill `expected`, instead of being compared with it */
} Trial;

/* In haste, time limits are divided by this. */
enum { QUICK_DIVISOR = 10 };

/* Another run of the reference may take this many times the steps of the first. */
enum { STEP_GROWTH = 8 };

/* expect.c */

/* Runs the reference on each launch. Unless all end well, sets the verdict. */
bool trial_expect(Judge *judge, Arena *arena, Trial *trial, Error *err);
/* Runs the judged launch again, for the same outputs. */
bool trial_rerun_reference(const Judge *judge, Arena *arena, const Trial *trial,
                           ReferenceOptions options, Outcome *outcome);
/* Runs a stage's output, which is PTX or IR, in the reference. */
bool trial_interpret(const Judge *judge, Arena *arena, const Trial *trial, const Language *language,
                     Bytes text, Outcome *outcome);

/* order.c */

/* What another schedule of the threads changes; each includes those before it. */
typedef enum OrderEffect {
    ORDER_CHANGES_NOTHING,
    ORDER_CHANGES_VARIABLES,
    ORDER_CHANGES_ARGUMENTS,
    ORDER_CHANGES_ENDING, /* whether the kernel ends well */
} OrderEffect;

/* For the judged launch. Each output that changes becomes unspecified in Trial.expected. */
OrderEffect trial_vary_order(const Judge *judge, Arena *arena, const Trial *trial);

/* compare.c */

typedef struct Comparison {
    Verdict verdict;
    const char *detail;
} Comparison;

/* `interpreted`: a reference produced `actual`, so its log shows orderings. */
Comparison compare_outcomes(const Judge *judge, Arena *arena, const Launch *launch,
                            const Outcome *expected, const Outcome *actual, bool interpreted);

/* completeness.c */

/* Of several launches, the first of the highest concern gives the verdict. */
typedef enum Concern {
    CONCERN_EXCUSED, /* a guess left results open that another guess did not */
    CONCERN_NONE,
    CONCERN_PARTIAL,
    CONCERN_UNDECIDED,
    CONCERN_FAULT,
} Concern;

Concern trial_concern(const Trial *trial, uint32_t launch, Verdict verdict);
/* For a match: makes it `partial` if a kernel was left out, or wrote nothing. */
void trial_note_gaps(Arena *arena, const Trial *trial);

/* execute.c */

/* Lowers the evidence to unconfirmed, for a reason that lasts as long as `arena`. */
void judgement_unconfirm(Arena *arena, Judgement *judgement, const char *caveat);
/* Runs each launch from the loaded image, and sets the verdict and its evidence. */
bool trial_execute(Judge *judge, Arena *arena, const Trial *trial, unsigned judge_flags,
                   Error *err);
/* Whether the judged launch agrees, from the loaded image. */
bool trial_agrees(Judge *judge, const Trial *trial, bool *agrees, Error *err);

/* against.c */

/* Fills `expected` from the loaded image. Unless all runs end well and alike, sets the verdict. */
bool trial_run_control(Judge *judge, Arena *arena, const Trial *trial, Error *err);

/* blame.c */

/* The first stage whose output is wrong; NULL if that cannot be told. */
const char *trial_find_stage(const Judge *judge, Arena *arena, const Trial *trial,
                             const Pipeline *pipeline, const Build *build);
/* Whether the judged launch agrees when it is built for `target`. Replaces the loaded image. */
bool trial_agrees_on(Judge *judge, Trial *trial, const Target *target, bool *agrees, Error *err);
/* Sets the judgement's control. Replaces the loaded image. */
bool trial_find_control(Judge *judge, Arena *arena, Trial *trial, Error *err);

/* permitted.c */

/* Marks a fault in PTX as unconfirmed if the manual's alternatives give what the code gave. */
void trial_check_alternatives(const Judge *judge, Arena *arena, const Trial *trial);
/* The same if it needs a compiler option that loosens float arithmetic. Replaces the image. */
bool trial_check_options(Judge *judge, Arena *arena, Trial *trial, Error *err);

/* promises.c */

/* Marks a fault in IR as unconfirmed if it needs a promise that the reference does not check.
 * Replaces the loaded image. */
bool trial_check_promises(Judge *judge, Arena *arena, const Trial *trial, Error *err);

/* batch.c */

/* Compiles and runs prepared trials of one language. It may reorder them. */
bool trials_judge(Judge *judge, Arena *arena, Trial *trials, uint32_t count, unsigned judge_flags,
                  Error *err);
Verdict verdict_of_failed_build(const Build *build);

/* judge.c */

double judge_compile_seconds(const Judge *judge, Bytes source);

#endif
