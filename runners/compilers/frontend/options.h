/* options.h: the user's options for one front end, as another needs them to compile the same
 * program. That other one is a witness: its output is only run, in a reference. */
#ifndef LANESMITH_RUNNERS_COMPILERS_FRONTEND_OPTIONS_H
#define LANESMITH_RUNNERS_COMPILERS_FRONTEND_OPTIONS_H
#include "runners/compilers/compiler.h"

typedef struct WitnessOptions {
    StringList options;
    const char *obstacle; /* an option that may change the program and has no equivalent; or NULL */
    bool relaxes_floats;  /* one of them lets the front end give other float results */
} WitnessOptions;

/* A clang that is its own witness compiles at -O0, which takes other paths through it. */
WitnessOptions witness_options(Arena *arena, const StringList *options, const Compiler *own,
                               const Compiler *witness);

#endif
