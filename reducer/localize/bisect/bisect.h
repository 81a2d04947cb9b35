/* bisect.h: the step of LLVM's work that brings a bug in: a pass, or one rewrite of a pass. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_BISECT_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_BISECT_H
#include "reducer/localize/bug.h"

typedef struct Bisection {
    Stage stage;
    const char *counter;  /* a debug counter; NULL to count passes */
    uint32_t least, most; /* numbers of steps; the bug is present with `most` */
} Bisection;

/* The argument that lets only the first `steps` steps run. */
const char *bisection_argument(Arena *arena, const char *counter, uint32_t steps);
/* Finds a number of steps that shows the bug, where one fewer does not. It is `least` if even
 * that shows it, and NO_INDEX if undecided builds hide the boundary. */
bool bisection_run(const Bug *bug, const Bisection *bisection, uint32_t *steps, Error *err);

/* The line of LLVM's messages that says it ran the pass with that number, or NULL. */
const char *bisection_find_pass(Arena *arena, Bytes messages, uint32_t number);

#endif
