#include "reducer/localize/trace/blame.h"

enum { MOST_NODES = 1 << 13, MOST_STEPS = 1 << 19 };

typedef struct Search {
    Repairer repairer;
    const FlowNode *nodes;
    uint32_t count;
    bool *is_suspect;
} Search;

static bool is_right(Search *search, uint32_t node) {
    return repairer_right_bits(&search->repairer, node) == UINT32_MAX;
}

/* Marks the suspects from which `from` takes its value, its address or its path. */
static void mark_suspects(Search *search, uint32_t from, bool *marks) {
    marks[from] = true;
    for (uint32_t i = from; i < search->count; i++) {
        for (uint32_t j = 0; marks[i] && j < search->nodes[i].inputs.count; j++) {
            uint32_t input = search->nodes[i].inputs.items[j].node;
            marks[input] |= !is_right(search, input);
        }
    }
}

/* NO_INDEX unless there is just one. */
static uint32_t only_input(const FlowNode *node) {
    uint32_t found = NO_INDEX, count = 0;
    LIST_EACH(input, &node->inputs) {
        count += !input->is_address;
        found = input->is_address ? found : input->node;
    }
    return count == 1 ? found : NO_INDEX;
}

static uint32_t changed_input(const TraceSamples *samples, const FlowNode *node,
                              const MachineTrace *other) {
    LIST_EACH(edge, &node->inputs) {
        const FlowNode *input = &samples->flow.nodes.items[edge->node];
        const uint32_t *values = flow_values(input, other);
        uint32_t lane = flow_lane(input);
        if (values && values[lane] != input->step->values[input->write][lane])
            return edge->node;
    }
    return NO_INDEX;
}

/* Follows what other junk changes, back to the step whose inputs stay the same. */
static bool blame_junk(TraceSamples *samples, Blame *blame) {
    const FlowNode *nodes = samples->flow.nodes.items, *path = &nodes[FLOW_PATH];
    MachineTrace other;
    if (!trace_samples_junk_matters(samples, &other))
        return false;
    uint32_t node = FLOW_OUTPUT;
    if (changed_input(samples, &nodes[FLOW_OUTPUT], &other) == NO_INDEX &&
        (path->unset_reader || changed_input(samples, path, &other) != NO_INDEX))
        node = FLOW_PATH;
    for (uint32_t input; (input = changed_input(samples, &nodes[node], &other)) != NO_INDEX;)
        node = input;
    const TraceStep *step = node == FLOW_PATH ? path->unset_reader : nodes[node].step;
    *blame = (Blame){WRONG_UNWRITTEN, step, {node}};
    /* What lies beyond the parameters is junk only by chance, and a wrong value like any other. */
    return step && (nodes[node].unset_reader || !step->instruction->reads_input);
}

static Blame blame_writer(const Search *search, WrongKind kind, Repair repair) {
    return (Blame){kind, search->nodes[repair.node].step, repair, true};
}

/* Where nothing earlier has a repair, the stored register is the first to be wrong. */
static Blame blame_stored_word(const Search *search) {
    const TraceSamples *samples = search->repairer.samples;
    const TraceSample *first = samples->items;
    const Buffer *expected = &first->expected.buffers[samples->at.argument];
    const FlowNode *output = &search->nodes[FLOW_OUTPUT];
    if (!output->step)
        return (Blame){WRONG_CONTROL};
    uint32_t mask = (uint32_t)low_mask(8 * samples->size) << samples->word_shift;
    uint32_t stored =
        trace_samples_output_bits(samples, first->actual.buffers[samples->at.argument].bytes);
    uint32_t input = only_input(output);
    bool should_store = expected->written && expected->written[samples->offset] != BYTE_UNTOUCHED;
    if (!should_store || input == NO_INDEX)
        return (Blame){
            WRONG_COMPUTED, output->step, {FLOW_OUTPUT, .mask = should_store ? mask : 0}};
    const FlowNode *node = &search->nodes[input];
    uint32_t value = node->step->values[node->write][flow_lane(node)];
    /* The store may take the high half. */
    unsigned shift = (value & mask) != stored && mask <= UINT16_MAX ? 16 : 0;
    uint32_t right = trace_samples_output_bits(samples, expected->bytes) << shift;
    Blame blame = blame_writer(search, WRONG_COMPUTED,
                               (Repair){input, (value & ~(mask << shift)) | right, mask << shift});
    blame.has_right_value =
        (!expected->known || trace_samples_output_bits(samples, expected->known) == mask) &&
        (value >> shift & mask) == stored;
    return blame;
}

/* The earliest of the suspects from `latest` on. */
static bool find_repair(Search *search, RepairSearch how, uint32_t latest, Blame *blame) {
    for (uint32_t node = search->count; node-- > latest;) {
        Repair repair;
        /* One lane's value may make a later node look right, so this is tried beyond the suspects.
         */
        bool is_uniform = repair_by_own_lane(&search->repairer, node, &repair);
        if (is_uniform ||
            (search->is_suspect[node] && repair_by_source(&search->repairer, node, how, &repair))) {
            *blame = blame_writer(search, is_uniform ? WRONG_UNIFORM : WRONG_COMPUTED, repair);
            return true;
        }
    }
    return false;
}

/* Goes back through moves, as long as their inputs are wrong too. */
static void skip_copies(Search *search, Blame *blame) {
    for (;;) {
        uint32_t input =
            repairer_copied_input(&search->repairer, blame->repair.node, blame->repair.mask);
        if (input == NO_INDEX || repairer_right_bits(&search->repairer, input) & blame->repair.mask)
            return;
        blame->repair.node = input;
        blame->step = search->nodes[input].step;
    }
}

/* A condition that no source word matches may still be the wrong one. The latest is blamed, since
 * inverting any of its inputs may do as well. */
static bool blame_condition(Search *search, uint32_t from, WrongKind kind, Blame *blame) {
    bool *marks = ARENA_ARRAY(search->repairer.samples->arena, bool, search->count);
    mark_suspects(search, from, marks);
    Repair repair;
    for (uint32_t node = MAX_OF(from + 1, FLOW_FIRST_VALUE); node < search->count; node++) {
        if (marks[node] && repair_by_inverting(&search->repairer, node, &repair)) {
            *blame = blame_writer(search, kind, repair);
            skip_copies(search, blame);
            return true;
        }
    }
    return false;
}

/* A branch or a guard may take a right condition the wrong way. */
static bool blame_branch(Search *search, Blame *blame) {
    Repair repair;
    LIST_EACH(input, &search->nodes[FLOW_PATH].inputs) {
        if (!search->is_suspect[input->node] &&
            repair_by_inverting(&search->repairer, input->node, &repair)) {
            *blame = (Blame){WRONG_CONTROL, input->reader, repair, true, .is_operand = true};
            return true;
        }
    }
    return false;
}

/* Whether the blamed node would be right if it were given a later value in place of an input. */
static bool blame_dropped_operation(Search *search, Blame *blame) {
    Repairer *repairer = &search->repairer;
    Repair repair;
    LIST_EACH(input, &search->nodes[blame->repair.node].inputs) {
        if (!input->is_address && repairer_right_bits(repairer, input->node) &&
            repair_by_source(repairer, input->node, REPAIR_DROPPED, &repair)) {
            *blame = (Blame){WRONG_COMPUTED, input->reader, repair, true, .is_operand = true};
            return true;
        }
    }
    return false;
}

/* The stored word is a right value, but not the one to store. A selection on the way may have had
 * the wrong condition. */
static Blame blame_right_value(Search *search, Blame blame) {
    Repair stored = blame.repair;
    for (uint32_t node = stored.node; node != NO_INDEX;
         node = repairer_copied_input(&search->repairer, node, stored.mask)) {
        if (flow_is_constant(&search->nodes[node]))
            return (Blame){WRONG_CONSTANT, search->nodes[node].step, stored, blame.has_right_value};
        if (blame_condition(search, node, WRONG_COMPUTED, &blame))
            return blame;
    }
    blame.kind = WRONG_PASSED_THROUGH;
    blame.is_operand = true;
    blame.step = search->nodes[FLOW_OUTPUT].step;
    return blame;
}

/* Where nothing varies, few repairs count. So the steps of an expansion cannot be told apart. */
static bool is_guess(Search *search, uint32_t node) {
    enum { MOST_UNPROVEN = 1 };
    bool *marks = ARENA_ARRAY(search->repairer.samples->arena, bool, search->count);
    mark_suspects(search, node, marks);
    uint32_t unproven = 0;
    for (uint32_t i = node; i < search->count; i++) {
        if (marks[i] && repairer_varies(&search->repairer, i))
            return false;
        unproven += i > node && marks[i] && search->nodes[i].step->instruction->reads.count &&
                    repairer_copied_input(&search->repairer, i, UINT32_MAX) == NO_INDEX;
    }
    return unproven > MOST_UNPROVEN;
}

/* For a word, or for a store that is wrong in itself. */
static Blame refine(Search *search, Blame blame, bool is_proven) {
    uint32_t node = blame.repair.node, mask = blame.repair.mask;
    bool is_stray = !mask; /* the store is missing, or should be */
    if (blame_condition(search, FLOW_PATH, WRONG_CONTROL, &blame) ||
        (is_stray && blame_branch(search, &blame)) || !blame.step)
        return blame;
    if (!is_stray && flow_is_constant(&search->nodes[node])) {
        blame.kind = WRONG_CONSTANT;
        return blame;
    }
    if (node == FLOW_OUTPUT)
        return blame;
    if (!is_proven && (repairer_right_bits(&search->repairer, node) & mask) == mask)
        return blame_right_value(search, blame);
    if (blame_dropped_operation(search, &blame) ||
        blame_condition(search, node, WRONG_COMPUTED, &blame))
        return blame;
    return !is_proven && is_guess(search, node) ? (Blame){WRONG_UNKNOWN} : blame;
}

static Blame blame_values(Search *search) {
    Blame blame = blame_stored_word(search);
    bool is_likely = find_repair(search, REPAIR_LIKELY, FLOW_FIRST_VALUE, &blame);
    bool is_proven = find_repair(search, REPAIR_ANY,
                                 is_likely ? blame.repair.node + 1 : FLOW_FIRST_VALUE, &blame) ||
                     is_likely;
    if (repairer_is_spent(&search->repairer) && !is_proven)
        return (Blame){blame.step ? WRONG_UNKNOWN : blame.kind};
    if (blame.kind == WRONG_UNIFORM)
        return blame;
    if (blame.repair.node == FLOW_OUTPUT)
        return refine(search, blame, false);
    skip_copies(search, &blame);
    return flow_register(&search->nodes[blame.repair.node]).is_boolean
               ? blame
               : refine(search, blame, is_proven);
}

Blame blame_find(TraceSamples *samples) {
    Blame blame;
    if (samples->items[0].expected.steps > MOST_STEPS)
        return (Blame){WRONG_UNKNOWN};
    if (blame_junk(samples, &blame))
        return blame;
    uint32_t count = samples->flow.nodes.count;
    if (count > MOST_NODES)
        return (Blame){WRONG_UNKNOWN};
    trace_samples_vary(samples);
    Search search = {
        {samples, source_words_collect(samples), ARENA_ARRAY(samples->arena, NodeFacts, count)},
        samples->flow.nodes.items,
        count,
        ARENA_ARRAY(samples->arena, bool, count)};
    if (search.repairer.sources.is_cut_short)
        return (Blame){WRONG_UNKNOWN};
    search.is_suspect[FLOW_PATH] = true;
    mark_suspects(&search, FLOW_OUTPUT, search.is_suspect);
    return blame_values(&search);
}
