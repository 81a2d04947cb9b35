#include "reducer/localize/trace/wrong_value.h"

#include <assert.h>

#include "reducer/localize/trace/blame.h"

const char *wrong_kind_name(WrongKind kind) {
    static const char *const names[] = {
        [WRONG_UNKNOWN] = "unknown",     [WRONG_COMPUTED] = "computed",
        [WRONG_CONSTANT] = "constant",   [WRONG_PASSED_THROUGH] = "passed-through",
        [WRONG_UNWRITTEN] = "unwritten", [WRONG_UNIFORM] = "uniform",
        [WRONG_CONTROL] = "control"};
    return names[kind];
}

static const char *value_text(Arena *arena, const WrongValue *wrong, uint32_t value) {
    return !wrong->is_boolean ? arena_printf(arena, "0x%08x", value) : value ? "true" : "false";
}

const char *wrong_value_describe(Arena *arena, const WrongValue *wrong) {
    assert(wrong->first != NO_INDEX && wrong->kind != WRONG_UNKNOWN);
    if (wrong->kind == WRONG_UNWRITTEN)
        return "reads what nothing has written";
    if (wrong->kind == WRONG_CONTROL)
        return "sends this thread the wrong way";
    if (!wrong->has_value)
        return wrong->kind == WRONG_CONSTANT ? "stores a wrong constant"
                                             : "stores what it should not";
    const char *verb = wrong->is_operand               ? "takes the earlier value"
                       : wrong->kind == WRONG_CONSTANT ? "gives the constant"
                       : wrong->kind == WRONG_UNIFORM  ? "gives all lanes"
                                                       : "gives";
    const char *value = value_text(arena, wrong, wrong->value);
    if (!wrong->has_right_value)
        return arena_printf(arena, "%s %s, which is wrong", verb, value);
    return arena_printf(arena, "%s %s%s %s", verb, value,
                        wrong->kind == WRONG_UNIFORM ? ", where this one has" : " in place of",
                        value_text(arena, wrong, wrong->right_value));
}

/* The nodes that carry the wrong value on, where that goes into an address or a condition. */
static void mark_consumers(const ValueFlow *flow, Arena *arena, uint32_t from, bool *marks) {
    bool *carries = ARENA_ARRAY(arena, bool, flow->nodes.count);
    carries[from] = true;
    for (uint32_t i = from; i >= FLOW_FIRST_VALUE; i--) {
        marks[i] |= carries[i];
        for (uint32_t j = 0; carries[i] && j < flow->nodes.items[i].consumers.count; j++)
            carries[flow->nodes.items[i].consumers.items[j]] = true;
    }
}

/* For each step of the first sample, whether it is in the slice. */
static bool *choose_steps(const TraceSamples *samples, const Blame *blame) {
    const ValueFlow *flow = &samples->flow;
    const MachineTrace *trace = &samples->items[0].trace;
    bool *nodes = ARENA_ARRAY(samples->arena, bool, flow->nodes.count);
    bool *steps = ARENA_ARRAY(samples->arena, bool, trace->steps.count);
    value_flow_mark_inputs(flow, FLOW_OUTPUT, nodes);
    bool is_indirect = blame->step && !nodes[blame->repair.node];
    if (is_indirect) {
        value_flow_mark_inputs(flow, blame->repair.node, nodes);
        mark_consumers(flow, samples->arena, blame->repair.node, nodes);
    }
    /* Nothing stored the output, and any condition may be why. */
    bool takes_whole_path = !blame->step && !flow->nodes.items[FLOW_OUTPUT].step;
    if (takes_whole_path)
        value_flow_mark_inputs(flow, FLOW_PATH, nodes);
    LIST_EACH(input, &flow->nodes.items[FLOW_PATH].inputs) {
        if ((is_indirect || takes_whole_path) && nodes[input->node])
            steps[input->reader - trace->steps.items] = true;
    }
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const FlowNode *node = &flow->nodes.items[i];
        if (!nodes[i] || !node->step)
            continue;
        steps[node->step - trace->steps.items] = true;
        LIST_EACH(store, &node->stores) {
            steps[*store - trace->steps.items] = true;
        }
    }
    if (blame->step)
        steps[blame->step - trace->steps.items] = true;
    return steps;
}

static TracedInstruction keep_instruction(Arena *arena, const TraceInstruction *instruction) {
    TracedInstruction kept = {arena_string(arena, instruction->text),
                              arena_string(arena, instruction->opcode),
                              .offset = instruction->offset};
    LIST_EACH(modifier, &instruction->modifiers) {
        LIST_PUSH(arena, &kept.modifiers, arena_string(arena, *modifier));
    }
    return kept;
}

static void list_slice(Arena *arena, const TraceSamples *samples, const Blame *blame,
                       WrongValue *wrong) {
    const MachineTrace *trace = &samples->items[0].trace;
    const bool *is_chosen = choose_steps(samples, blame);
    Map listed = {0};
    for (uint32_t i = 0, unused; i < trace->steps.count; i++) {
        const TraceInstruction *instruction = trace->steps.items[i].instruction;
        const char *key = (const char *)&instruction->address;
        if (!is_chosen[i] || map_find(&listed, key, sizeof instruction->address, &unused))
            continue;
        map_put(samples->arena, &listed, key, sizeof instruction->address, 0);
        if (blame->step && blame->step->instruction == instruction)
            wrong->first = wrong->slice.count;
        LIST_PUSH(arena, &wrong->slice, keep_instruction(arena, instruction));
    }
}

static void describe(Arena *arena, const TraceSamples *samples, const Blame *blame,
                     WrongValue *wrong) {
    const FlowNode *node = &samples->flow.nodes.items[blame->repair.node];
    list_slice(arena, samples, blame, wrong);
    wrong->kind = blame->kind;
    wrong->thread = samples->flow.thread;
    wrong->is_missing = !samples->flow.nodes.items[FLOW_OUTPUT].step;
    wrong->has_value = blame->step && blame->repair.node >= FLOW_FIRST_VALUE;
    if (!wrong->has_value)
        return;
    wrong->value = node->step->values[node->write][flow_lane(node)];
    wrong->is_operand = blame->is_operand;
    wrong->is_boolean = flow_register(node).is_boolean;
    wrong->has_right_value = blame->has_right_value;
    wrong->right_value = blame->repair.value;
    wrong->source = blame->repair.source;
}

bool wrong_value_trace(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                       WrongValue *wrong, Error *err) {
    *wrong = (WrongValue){.first = NO_INDEX};
    if (judgement->verdict != VERDICT_MISCOMPILE || !judgement->expected.buffers ||
        judgement_blames_frontend(judgement))
        return true;
    Arena scratch = {0};
    Emulation emulation;
    TraceSamples *samples = ARENA_NEW(&scratch, TraceSamples);
    bool ok = emulation_open(judge, &scratch, kernel, judgement, &emulation, err);
    if (emulation.code.judge &&
        trace_samples_start(samples, &scratch, &emulation, &judgement->expected)) {
        /* A control build gives the right outputs, but no values on the way. */
        Blame blame = judgement->lacks_reference ? (Blame){WRONG_UNKNOWN} : blame_find(samples);
        describe(arena, samples, &blame, wrong);
    }
    emulation_close(&emulation);
    arena_free(&scratch);
    return ok;
}
