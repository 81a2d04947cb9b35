/* window.h: a few instructions that compute one value, extracted into a kernel of their own.
 * Its inputs are what the reference saw there, a thread for each time that the value was
 * computed; its output is the value. So a loop or a call around the window is left behind. */
#ifndef LANESMITH_REDUCER_WINDOW_H
#define LANESMITH_REDUCER_WINDOW_H
#include "reducer/state.h"

typedef struct Window {
    uint32_t function, root;  /* a node of that function's graph */
    uint32_t most_nodes;      /* the nearest to the root come first */
    uint32_t lane;            /* to keep of each vector, or NO_INDEX for all */
    uint32_t narrowed_bits;   /* integers of this width lose half of it; 0 for none */
    bool is_for_wrong_thread; /* it takes the inputs of no other */
} Window;

/* Whether the node computes numbers from its operands alone, and has been seen to. */
bool window_can_start(const ReduceState *state, uint32_t function, uint32_t node);
/* Whether the kernel is a window already: one block that computes one output from its inputs. */
bool window_is_whole_kernel(const ReduceState *state);
/* The root first, and then ever further from it. Empty if the window cannot be built. */
IndexList window_nodes(const ReduceState *state, const Window *window, Arena *arena);
/* The kernel may have several launches. False if it cannot be built. */
bool window_extract(const ReduceState *state, const Window *window, Arena *arena, Kernel *kernel);

#endif
