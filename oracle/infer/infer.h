/* infer.h: guesses launches for a kernel that came without one.
 * The reference runs each guess, and one that makes the kernel undefined is dropped. The same file
 * always gets the same launches, and printing and parsing one gives it back.
 * The cost is a few million steps of the reference for each kernel. */
#ifndef LANESMITH_ORACLE_INFER_INFER_H
#define LANESMITH_ORACLE_INFER_INFER_H
#include "core/exec/outcome.h"
#include "core/program/kernel.h"

/* Zeroed options are the defaults. */
typedef struct InferOptions {
    Launch given;     /* its kernel, and the sizes that are not 0, are kept */
    uint32_t inputs;  /* launches wanted for each kernel; 0 for as many as are cheap */
    const Arch *arch; /* the target's; NULL for the module's */
} InferOptions;

/* Replaces the kernel's launches, and marks them as guesses. Unless one kernel is named, they
 * cover all in the module. If no guess passes, the one launch is the best that failed, and the
 * judge calls it `unsupported`. A kernel that gets no launch is named in Kernel.left_out.
 * `notes` gets what the user should know of the search's gaps. */
bool infer_launches(Arena *arena, Kernel *kernel, const InferOptions *options, StringList *notes,
                    Error *err);

#endif
