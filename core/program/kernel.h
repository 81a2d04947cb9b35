/* kernel.h: a whole test case: a program and the launches to try it on. */
#ifndef LANESMITH_PROGRAM_KERNEL_H
#define LANESMITH_PROGRAM_KERNEL_H
#include "core/program/language.h"
#include "core/program/launch.h"

/* runners/compilers/frontend/frontend.h defines it. */
typedef struct CxxSource CxxSource;

typedef struct Kernel {
    Module *module;
    LaunchList launches;
    /* The text that `module` was read from, which compilers then get unchanged.
     * Empty for a kernel that was generated or edited. */
    Bytes original;
    /* The user's CUDA or HIP, if `original` is a front end's output for it; else NULL. A judge then
     * compiles this for its own target, and judges the front end too. A copy has none. */
    CxxSource *source;
    /* Nobody gave the launches, so undefined behaviour in one may be the guess's fault. */
    bool launches_are_guesses;
    /* Which of the file's kernels the launches leave out, and why; NULL if none. */
    const char *left_out;
} Kernel;

/* Adds a sentence to `left_out`. */
void kernel_leave_out(Arena *arena, Kernel *kernel, const char *what);
Kernel kernel_copy(Arena *arena, const Kernel *kernel);
/* The kernel as a file: a `lanesmith:` comment with one of its launches and with
 * `target` unless that is NULL, then the program. */
void kernel_print(const Kernel *kernel, uint32_t launch, const char *target,
                  const PrintOptions *options, Text *out);
/* The same in `language`, whose printer must take the kernel's module. */
void kernel_print_in(const Language *language, const Kernel *kernel, uint32_t launch,
                     const char *target, const PrintOptions *options, Text *out);

#endif
