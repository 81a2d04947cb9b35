/* probe.h: a probe is the kernel with more outputs: some of the values on the longest way to its
 * wrong output. If it still has the bug, one compilation tells between which two of them the value
 * goes wrong. */
#ifndef LANESMITH_REDUCER_PROBE_H
#define LANESMITH_REDUCER_PROBE_H
#include "reducer/state.h"

enum { MOST_PROBES = 3 };

/* False if there is no value to store. `attempt` is below MOST_PROBES. */
bool probe_build(const ReduceState *state, uint32_t attempt, Arena *arena, Kernel *probe);
/* `accused` has the ids of the instructions that are under high suspicion in every probe so far. */
void probe_read(Arena *arena, const Kernel *probe, const Judgement *judgement, uint64_t max_steps,
                IndexList *accused);
/* Of the suspects, leaves only those under high suspicion, if any of them is left. */
void probe_narrow_suspects(const IndexList *accused, ReduceState *state);

#endif
