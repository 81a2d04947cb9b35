/* suspicion.h: which instructions may have made a wrong output wrong. It follows the data of the
 * thread with the first wrong output, through registers alone. */
#ifndef LANESMITH_REDUCER_SUSPICION_H
#define LANESMITH_REDUCER_SUSPICION_H
#include "reducer/state.h"

/* By function, then by node. The state needs its graphs, its accesses and its wrong thread. */
Suspicion **suspicion_rank_nodes(const ReduceState *state, const Judgement *judgement);
/* Of the kernel's own instructions that are under high suspicion and only compute. */
uint32_t suspicion_count_high(const ReduceState *state);

#endif
