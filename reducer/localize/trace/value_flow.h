/* value_flow.h: the dynamic backward slice of a machine trace from one stored word, as a graph.
 * A node is one register that one step wrote, in the lanes that matter. Values flow between nodes
 * through registers, memory and other lanes. */
#ifndef LANESMITH_REDUCER_LOCALIZE_TRACE_VALUE_FLOW_H
#define LANESMITH_REDUCER_LOCALIZE_TRACE_VALUE_FLOW_H
#include "core/numeric/integer.h"
#include "runners/emulators/common/trace.h"

/* Two nodes have no register. The first stands for the stored word. The second stands for the path
 * that its thread took, and has every guard and branch condition of that thread as an input. */
enum { FLOW_OUTPUT, FLOW_PATH, FLOW_FIRST_VALUE };

typedef struct FlowEdge {
    uint32_t node;
    const TraceStep *reader; /* of the register: the consumer's own step, a store, or a branch */
    bool is_address;
} FlowEdge;

typedef struct FlowNode {
    const TraceStep *step; /* NULL for the path, and for an output that nothing stored */
    uint32_t write;        /* among the instruction's */
    uint64_t lanes;
    LIST(FlowEdge) inputs;
    IndexList consumers;
    LIST(const TraceStep *) stores; /* that wrote the memory which it reads */
    const TraceStep *unset_reader;  /* the first to read a register for it that no step wrote */
} FlowNode;

typedef struct ValueFlow {
    LIST(FlowNode) nodes; /* latest first, so a node's inputs come after it */
    uint32_t thread;      /* whose path it is */
    /* The output's word: the bytes of its store that came from one register. */
    uint64_t word_place;
    uint32_t word_size;
} ValueFlow;

/* From the last store to the byte at `place`. If there is none, from the path of `thread` alone. */
ValueFlow value_flow_build(Arena *arena, const MachineTrace *trace, uint64_t place,
                           uint32_t thread);
/* Marks `from` and all that it depends on, but not through addresses. */
void value_flow_mark_inputs(const ValueFlow *flow, uint32_t from, bool *marks);

static inline TraceRegister flow_register(const FlowNode *node) {
    return node->step->instruction->writes.items[node->write];
}

/* The lane that stands for the node. */
static inline uint32_t flow_lane(const FlowNode *node) {
    return count_trailing_zeros(node->lanes, 0);
}

/* Whether it is a constant that is only moved into a register, or stored. */
static inline bool flow_is_constant(const FlowNode *node) {
    const TraceInstruction *instruction = node->step->instruction;
    bool stores = !instruction->writes.count;
    return (instruction->is_move || stores) && !instruction->reads.count &&
           !instruction->reads_input;
}

/* The node's register in each lane, in a run on any inputs. NULL if that run did not write it. */
const uint32_t *flow_values(const FlowNode *node, const MachineTrace *trace);

#endif
