#include "reducer/suspicion.h"

#include "core/base/map.h"
#include "oracle/judge/outputs.h"
#include "reducer/window.h"

typedef enum StoreOutcome { STORE_UNSEEN, STORE_RIGHT, STORE_WRONG } StoreOutcome;

/* From an instruction's id to its StoreOutcome. Only the last store to an element is seen. */
static Map judge_stores(const ReduceState *state, const Judgement *judgement, Arena *scratch) {
    const Launch *launch = reduce_state_launch(state);
    Map outcomes = {0}, written = {0};
    for (uint32_t i = state->accesses.count; i-- > 0;) {
        const LoggedAccess *entry = &state->accesses.items[i];
        if (entry->thread != state->wrong_thread || entry->buffer == NO_BUFFER ||
            !access_writes(&entry->access))
            continue;
        const char *id = (const char *)&entry->access.where;
        uint32_t width = output_element_bits(launch, &judgement->expected, entry->buffer) / 8;
        uint32_t outcome = STORE_UNSEEN, unused;
        map_find(&outcomes, id, sizeof entry->access.where, &outcome);
        for (uint32_t byte = 0; byte < entry->access.size; byte += width) {
            OutputPosition at = {entry->buffer, (entry->offset + byte) / width};
            if (map_find(&written, (const char *)&at, sizeof at, &unused))
                continue;
            map_put(scratch, &written, arena_copy(scratch, &at, sizeof at), sizeof at, 0);
            bool is_wrong = output_differs(launch, &judgement->expected, &judgement->actual, at);
            outcome = MAX_OF(outcome, is_wrong ? STORE_WRONG : STORE_RIGHT);
        }
        map_put(scratch, &outcomes, id, sizeof entry->access.where, outcome);
    }
    return outcomes;
}

/* The nodes in `open`, and all that they depend on. Beyond an instruction that
 * synchronises, the values are those of other threads. */
static IndexList slice_backwards(const Graph *graph, IndexList open, Arena *scratch) {
    bool *is_seen = ARENA_ARRAY(scratch, bool, graph->node_count);
    for (uint32_t i = 0; i < open.count; i++) {
        uint32_t node = open.items[i];
        const GraphNode *reader = &graph->nodes[node];
        for (uint32_t k = 0; !(reader->effects & EFFECT_SYNCHRONISES) && k <= reader->sources.count;
             k++) {
            bool is_carry = k == reader->sources.count;
            if (is_carry ? !(reader->effects & EFFECT_READS_CARRY)
                         : reader->sources.items[k]->kind != OPERAND_VARIABLE)
                continue;
            IndexList writers = graph_reaching(
                graph, node, is_carry ? graph->carry : reader->sources.items[k]->index);
            LIST_EACH(writer, &writers) {
                if (!is_seen[*writer])
                    LIST_PUSH(scratch, &open, *writer);
                is_seen[*writer] = true;
            }
        }
    }
    return open;
}

static void rank_nodes(const Graph *graph, const Map *outcomes, Suspicion *suspicions,
                       Arena *scratch) {
    uint32_t *wrong_uses = ARENA_ARRAY(scratch, uint32_t, graph->node_count), wrong_stores = 0;
    IndexList right_stores = {0};
    for (uint32_t node = 0; node < graph->node_count; node++) {
        uint32_t outcome = STORE_UNSEEN;
        const uint32_t *id = &graph->nodes[node].instr->id;
        map_find(outcomes, (const char *)id, sizeof *id, &outcome);
        if (outcome == STORE_RIGHT)
            LIST_PUSH(scratch, &right_stores, node);
        if (outcome != STORE_WRONG)
            continue;
        IndexList store = {0};
        LIST_PUSH(scratch, &store, node);
        IndexList slice = slice_backwards(graph, store, scratch);
        LIST_EACH(member, &slice) {
            wrong_uses[*member]++;
        }
        wrong_stores++;
    }
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (wrong_uses[node])
            suspicions[node] = wrong_uses[node] >= wrong_stores ? SUSPICION_HIGH : SUSPICION_LOW;
    IndexList cleared = slice_backwards(graph, right_stores, scratch);
    bool *is_cleared = ARENA_ARRAY(scratch, bool, graph->node_count), has_others = false;
    LIST_EACH(node, &cleared) {
        is_cleared[*node] = true;
    }
    /* A value may be wrong in bits that a right output does not depend on. */
    for (uint32_t node = 0; node < graph->node_count; node++)
        has_others |= suspicions[node] == SUSPICION_HIGH && !is_cleared[node] &&
                      graph->nodes[node].results.count;
    for (uint32_t node = 0; has_others && node < graph->node_count; node++)
        if (is_cleared[node])
            suspicions[node] = MIN_OF(suspicions[node], SUSPICION_LOW);
}

Suspicion **suspicion_rank_nodes(const ReduceState *state, const Judgement *judgement) {
    Arena scratch = {0};
    uint32_t functions = state->kernel.module->functions.count;
    Suspicion **suspicions = ARENA_ARRAY(state->arena, Suspicion *, functions);
    Map outcomes =
        state->wrong_buffer == NO_BUFFER ? (Map){0} : judge_stores(state, judgement, &scratch);
    for (uint32_t i = 0; i < functions; i++) {
        suspicions[i] = ARENA_ARRAY(state->arena, Suspicion, state->graphs[i].node_count);
        rank_nodes(&state->graphs[i], &outcomes, suspicions[i], &scratch);
    }
    arena_free(&scratch);
    return suspicions;
}

uint32_t suspicion_count_high(const ReduceState *state) {
    uint32_t count = 0;
    for (uint32_t node = 0; node < state->graphs[state->entry].node_count; node++)
        count += state->suspicions[state->entry][node] == SUSPICION_HIGH &&
                 window_can_start(state, state->entry, node);
    return count;
}
