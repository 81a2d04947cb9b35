/* checker.h: the work of `check`: go through files, binaries and folders, and print the results. */
#ifndef LANESMITH_CLI_CHECKER_H
#define LANESMITH_CLI_CHECKER_H
#include "cli/command.h"
#include "oracle/check/check.h"

typedef enum Bisect { BISECT_OFF, BISECT_FOR_BREAKAGE, BISECT_FOR_FIX } Bisect;

typedef struct Expectation {
    Verdict verdict;
    bool given;
} Expectation;

/* Takes the results, in place of standard output. */
typedef struct CheckListener {
    void *context;
    /* Before each file or folder. False passes it over. */
    bool (*on_path)(void *context, const char *path);
    void (*before_judging)(void *context, InputKernel *input);
    /* The check lasts as long as `arena`, and its judges until checker_run returns. */
    void (*on_check)(void *context, Arena *arena, const KernelCheck *check);
    /* The message has been printed. */
    void (*on_problem)(void *context, const char *path, const char *message);
} CheckListener;

typedef struct CheckSettings {
    JudgeSettings judge;
    InputOptions input;
    Expectation expect;
    Bisect bisect;
    uint32_t repeat;
    bool json;
    const CheckListener *listener; /* may be NULL */
} CheckSettings;

/* It prints its own errors, so that one bad file does not cost the others.
 * A requested stop ends it. */
ExitStatus checker_run(const CheckSettings *settings, const StringList *paths);

#endif
