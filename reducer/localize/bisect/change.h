/* change.h: what LLVM's culprit does to the code, narrowed to one rewrite where the pass has a
 * debug counter. Release builds of LLVM 19 count nothing, and give the whole pass's change. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_CHANGE_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_CHANGE_H
#include "reducer/localize/bisect/culprit.h"

typedef struct Change {
    const char *counter; /* NULL if no single rewrite was found */
    uint32_t rewrite;    /* its number, from 0, as the counter has it */
    /* Arguments for the stage that give right code and wrong code; NULL if there are none. */
    const char *right_arguments, *wrong_arguments;
    const char *before, *after; /* IR or MIR; NULL if LLVM printed none */
} Change;

bool change_find(const Bug *bug, Arena *arena, const Culprit *culprit, Change *change, Error *err);
/* Drops the lines that both sides start and end with, but for a few. */
Change change_trim(Arena *arena, const Change *change);

#endif
