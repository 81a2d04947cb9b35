/* promote.h: keep in registers what unoptimised code keeps on the stack, as LLVM's SROA does.
 * A slot is an alloca in IR, and in PTX a run of bytes of a .local array. It goes by the id of an
 * instruction: the alloca, or the first access. What was never written reads as zero. */
#ifndef LANESMITH_REDUCER_PROMOTE_PROMOTE_H
#define LANESMITH_REDUCER_PROMOTE_PROMOTE_H
#include "core/program/graph.h"

enum { EVERY_SLOT = 0 };

typedef struct Promoter {
    /* The ids of the function's slots that can be promoted. */
    IndexList (*find_slots)(Arena *arena, const Graph *graph);
    /* False if there is no such slot. It leaves dead code. EVERY_SLOT is to be repeated until it
     * fails. */
    bool (*promote)(Module *module, uint32_t function, uint32_t slot);
} Promoter;

/* An alloca must be reached only at constant offsets, so this keeps what a kernel computes. */
extern const Promoter ir_promoter;
/* PTX does not show where one variable ends, so a computed address may reach a promoted slot. The
 * kernel then computes something else, or reads memory that nothing wrote. */
extern const Promoter ptx_promoter;

#endif
