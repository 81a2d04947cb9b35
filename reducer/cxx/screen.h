/* screen.h: turn down most candidates at little cost, in one batch.
 * The source's witness compiles them, and the reference runs that. For wrong code, the front end
 * under test then compiles those that are defined, and the reference runs its output too. No
 * machine code is made, so a candidate that passes must still be judged alone. */
#ifndef LANESMITH_REDUCER_CXX_SCREEN_H
#define LANESMITH_REDUCER_CXX_SCREEN_H
#include "reducer/cxx/edit.h"
#include "runners/compilers/compiler.h"

typedef struct Screen {
    const Stage *witness;
    const Stage *tested; /* NULL only to see that candidates are defined */
    uint64_t max_steps;  /* for the first program; 0 for the default */
    bool is_lax;         /* set once the first program has a warning that no edit may bring in */
} Screen;

/* How much the screen could tell. */
typedef enum Screening {
    SCREENING_NONE,     /* the first program does not compile in a batch, so all pass */
    SCREENING_COMPILES, /* the reference does not run it to the end */
    SCREENING_DEFINED,  /* the tested build does not show its bug here */
    SCREENING_WRONG,
} Screening;

/* The first program has the bug. Each of the others passes if it does as well as that one, and is
 * neutral if it even goes wrong in the same way, as with the same first wrong value. */
bool screen_programs(Screen *screen, const CxxProgram *programs, uint32_t count, bool *passes,
                     bool *is_neutral, Screening *screening, Error *err);

#endif
