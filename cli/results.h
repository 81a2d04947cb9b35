/* results.h: one file judged on each of its targets, and how that is shown. */
#ifndef LANESMITH_CLI_RESULTS_H
#define LANESMITH_CLI_RESULTS_H
#include "cli/input.h"
#include "oracle/judge/repeat.h"

typedef struct Result {
    Judge *judge;
    Judgement judgement;
    Reruns reruns;
    /* Where the reference cannot run the kernel: this build against another. It counts only if
     * it `lacks_reference`, and changes no verdict. */
    Judgement cross_check;
} Result;

typedef LIST(Result) ResultList;

/* With `repeat` above 1, each result is that of the first faulty run, if there is one.
 * Of several launches, the one that shows the first fault moves to the front. */
bool results_collect(Arena *arena, JudgePool *pool, const JudgeSettings *settings, Input *input,
                     uint32_t repeat, ResultList *results, Error *err);
static inline const Launch *result_launch(const Input *input, const Result *result) {
    return &input->kernel.launches.items[result->judgement.launch];
}
ExitStatus results_status(const ResultList *results);
/* A fault of the compiler's outranks what is undecided, and an error outranks both. */
ExitStatus status_worse(ExitStatus a, ExitStatus b);

void results_print_json(const Input *input, const Outcome *expected, const ResultList *results);
void results_print_notes(const Input *input, const ResultList *results);
void result_print(const Input *input, const Result *result);

#endif
