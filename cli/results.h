/* results.h: print a kernel's results on standard output, and turn them into an exit status. */
#ifndef LANESMITH_CLI_RESULTS_H
#define LANESMITH_CLI_RESULTS_H
#include "cli/command.h"
#include "oracle/check/results.h"

ExitStatus results_status(const TargetResultList *results);
/* A compiler's bug outranks what is undecided, and an error outranks both. */
ExitStatus status_worse(ExitStatus a, ExitStatus b);

/* What follows a newline in a name could pass for a result of its own. */
const char *on_one_line(Arena *arena, const char *name);
void result_print(const InputKernel *input, const TargetResult *result);
void results_print_json(const InputKernel *input, const Outcome *expected,
                        const TargetResultList *results);
/* The input's notes, and with `list_unmodelled` all that the reference cannot run. */
void input_print_notes(const InputKernel *input, bool list_unmodelled);
/* The same, with that list if the reference stopped at something in it. */
void results_print_notes(const InputKernel *input, const TargetResultList *results);

#endif
