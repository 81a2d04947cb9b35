/* bisect.h: the step of LLVM's work that brings a bug in: a pass, or one rewrite of a pass. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_BISECT_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_BISECT_H
#include "reducer/localize/bug.h"

typedef struct Bisection {
    Stage stage;
    const char *counter;  /* a debug counter; NULL to count passes */
    uint32_t least, most; /* numbers of steps; the bug is present with `most` */
    IndexList guesses;    /* numbers of steps to try before any others */
} Bisection;

/* The argument that lets only the first `steps` steps run. */
const char *bisection_argument(Arena *arena, const char *counter, uint32_t steps);
/* Finds a number of steps that shows the bug, where one fewer does not. It is `least` if even
 * that shows it, and NO_INDEX if undecided builds hide the boundary. */
bool bisection_run(const Bug *bug, const Bisection *bisection, uint32_t *steps, Error *err);

/* The line of LLVM's messages that says it ran the pass with that number, or NULL. */
const char *bisection_find_pass(Arena *arena, Bytes messages, uint32_t number);
/* The number of the last pass that those messages say was run; 0 if none. */
uint32_t bisection_count_passes(Bytes messages);

typedef struct BisectedPass {
    uint32_t number;  /* as bisection_run gives it: 0 if the bug needs no optional pass */
    const char *name; /* NULL unless the number is that of a pass */
} BisectedPass;

/* Bisects the passes of the stage at fault. `log` is what it prints with -opt-bisect-limit=-1, or
 * NULL to ask it. `likely` is the number of a pass to try first, or 0. */
bool bisect_passes(const Bug *bug, Arena *arena, const Bytes *log, uint32_t likely,
                   BisectedPass *found, Error *err);

#endif
