/* repair.h: what the samples prove about a node of the value flow.
 * A node is right if it holds one source word in every sample. Many nodes hold none, since
 * compilers expand and merge operations, so that alone proves nothing. A node is wrong if it has a
 * repair: another value that, patched into its register, makes the output right in the samples. */
#ifndef LANESMITH_REDUCER_LOCALIZE_TRACE_REPAIR_H
#define LANESMITH_REDUCER_LOCALIZE_TRACE_REPAIR_H
#include "reducer/localize/trace/source_words.h"

typedef struct NodeFacts {
    bool is_known;
    const uint32_t *values[MOST_SAMPLES]; /* as from flow_values */
    uint32_t right_bits;
    const SourceWord *held; /* the first that it always holds, in any part; or NULL */
} NodeFacts;

/* Set `samples` and `sources`, and give `facts` zeroed room for each node. */
typedef struct Repairer {
    TraceSamples *samples;
    SourceWords sources;
    NodeFacts *facts;
} Repairer;

/* For the first sample, in the lane that stands for the node. */
typedef struct Repair {
    uint32_t node;
    uint32_t value, mask; /* the right value, and its bits that matter */
    const Instr *source;  /* that gives it, or NULL */
} Repair;

typedef enum RepairSearch {
    REPAIR_LIKELY,  /* by a source word that the node holds in some sample whose output is right */
    REPAIR_ANY,     /* by any */
    REPAIR_DROPPED, /* of bits that are right as they are, by a later source word */
} RepairSearch;

/* The node's bits that are right, without those that extend a narrow number; all, for a boolean. */
uint32_t repairer_right_bits(Repairer *repairer, uint32_t node);
/* Whether any sample gives the node another value than the first. */
bool repairer_varies(Repairer *repairer, uint32_t node);
/* An input that always has the node's bits in `mask`, if no other one varies; or NO_INDEX. */
uint32_t repairer_copied_input(Repairer *repairer, uint32_t node, uint32_t mask);
/* Once this holds, no more repairs are found. */
bool repairer_is_spent(const Repairer *repairer);

bool repair_by_source(Repairer *repairer, uint32_t node, RepairSearch search, Repair *repair);
/* Of a node that has one lane's value for all, by the value of its own lane. */
bool repair_by_own_lane(Repairer *repairer, uint32_t node, Repair *repair);
/* Of a boolean, by its opposite wherever the output is wrong. */
bool repair_by_inverting(Repairer *repairer, uint32_t node, Repair *repair);

#endif
