/* One sweep from the last step to the first. A need is a value whose writer has not been met. */
#include "reducer/localize/trace/value_flow.h"

#include "core/program/program.h"

enum { WORD_BYTES = 4 };

typedef struct RegisterNeed {
    uint32_t first_thread, consumer;
    TraceRegister read;
    uint64_t lanes;
    const TraceStep *reader;
    bool is_address;
} RegisterNeed;

typedef struct Sweep {
    Arena *arena;
    const MachineTrace *trace;
    ValueFlow flow;
    LIST(RegisterNeed) registers;
    Map by_place;
    LIST(IndexList) bytes; /* for a place: the nodes that need it */
} Sweep;

const uint32_t *flow_values(const FlowNode *node, const MachineTrace *trace) {
    const TraceStep *step = trace_find_step(trace, node->step->id);
    return step && trace_lanes_written(step->lanes, flow_register(node)) >> flow_lane(node) & 1
               ? step->values[node->write]
               : NULL;
}

static void add_once(Arena *arena, IndexList *list, uint32_t index) {
    if (!list->count || list->items[list->count - 1] != index)
        LIST_PUSH(arena, list, index);
}

static void need_register(Sweep *sweep, RegisterNeed added) {
    LIST_EACH(need, &sweep->registers) {
        if (need->read.number == added.read.number && need->consumer == added.consumer &&
            need->first_thread == added.first_thread && need->is_address == added.is_address) {
            need->lanes |= added.lanes;
            need->reader = added.reader;
            return;
        }
    }
    LIST_PUSH(sweep->arena, &sweep->registers, added);
}

static void need_registers(Sweep *sweep, uint32_t consumer, const TraceStep *reader,
                           TraceRegisterList registers, uint64_t lanes, bool is_address) {
    LIST_EACH(each, &registers) {
        need_register(sweep, (RegisterNeed){reader->id.first_thread, consumer, *each, lanes, reader,
                                            is_address});
    }
}

static void need_bytes(Sweep *sweep, uint32_t consumer, uint64_t start, uint32_t size) {
    for (uint64_t place = start; place < start + size; place++) {
        uint32_t index = sweep->bytes.count;
        if (!map_find(&sweep->by_place, (const char *)&place, sizeof place, &index)) {
            map_put(sweep->arena, &sweep->by_place, arena_copy(sweep->arena, &place, sizeof place),
                    sizeof place, index);
            LIST_PUSH(sweep->arena, &sweep->bytes, (IndexList){0});
        }
        add_once(sweep->arena, &sweep->bytes.items[index], consumer);
    }
}

static const TraceAccess *accesses_of(const Sweep *sweep, const TraceStep *step) {
    return step->access_count ? sweep->trace->accesses.items + step->first_access : NULL;
}

/* Whether the access's words are those of `registers`, one by one. */
static bool is_word_by_word(const TraceStep *step, const TraceAccess *access, uint32_t registers) {
    return !step->instruction->crosses_lanes && access->size > WORD_BYTES &&
           access->size == registers * WORD_BYTES;
}

static void need_stored_byte(Sweep *sweep, uint32_t consumer, const TraceStep *step,
                             const TraceAccess *access, uint32_t byte) {
    TraceRegisterList data = step->instruction->reads;
    bool is_plain = access->kind == ACCESS_STORE;
    if (is_plain && is_word_by_word(step, access, data.count))
        data = (TraceRegisterList){data.items + byte / WORD_BYTES, 1};
    uint64_t lanes =
        step->instruction->crosses_lanes ? step->lanes.active : UINT64_C(1) << access->lane;
    need_registers(sweep, consumer, step, data, lanes, false);
    if (!is_plain)
        need_bytes(sweep, consumer, access->place + byte, 1);
    /* A copy from memory to memory. */
    if (access > accesses_of(sweep, step) && access[-1].kind == ACCESS_LOAD)
        need_bytes(sweep, consumer, access[-1].place + MIN_OF(byte, access[-1].size - 1), 1);
}

static void take_store(Sweep *sweep, uint32_t consumer, const TraceStep *step,
                       const TraceAccess *access, uint32_t byte) {
    ValueFlow *flow = &sweep->flow;
    FlowNode *node = &flow->nodes.items[consumer];
    if (!node->step) {
        uint32_t start = byte - byte % WORD_BYTES;
        node->step = step;
        node->lanes = UINT64_C(1) << access->lane;
        flow->word_place = access->place + start;
        flow->word_size = MIN_OF(access->size - start, WORD_BYTES);
        need_registers(sweep, consumer, step, step->instruction->addresses, node->lanes, true);
    } else if (!node->stores.count || node->stores.items[node->stores.count - 1] != step) {
        LIST_PUSH(sweep->arena, &node->stores, step);
    }
    need_stored_byte(sweep, consumer, step, access, byte);
}

static void meet_stores(Sweep *sweep, const TraceStep *step) {
    for (uint32_t i = step->access_count; i-- > 0;) {
        const TraceAccess *access = accesses_of(sweep, step) + i;
        for (uint32_t byte = 0, index; access->kind != ACCESS_LOAD && byte < access->size; byte++) {
            uint64_t place = access->place + byte;
            if (!map_find(&sweep->by_place, (const char *)&place, sizeof place, &index))
                continue;
            IndexList consumers = sweep->bytes.items[index];
            sweep->bytes.items[index] = (IndexList){0};
            LIST_EACH(consumer, &consumers) {
                take_store(sweep, *consumer, step, access, byte);
            }
        }
    }
}

static void meet_write(Sweep *sweep, const TraceStep *step, uint32_t write) {
    TraceRegister written = step->instruction->writes.items[write];
    ValueFlow *flow = &sweep->flow;
    FlowNode node = {step, write};
    for (uint32_t i = sweep->registers.count; i-- > 0;) {
        RegisterNeed *need = &sweep->registers.items[i];
        uint64_t lanes = need->lanes & trace_lanes_written(step->lanes, written);
        if (need->read.number != written.number || need->first_thread != step->id.first_thread ||
            !lanes)
            continue;
        node.lanes |= lanes;
        add_once(sweep->arena, &node.consumers, need->consumer);
        LIST_PUSH(sweep->arena, &flow->nodes.items[need->consumer].inputs,
                  (FlowEdge){flow->nodes.count, need->reader, need->is_address});
        need->lanes &= ~lanes;
        if (!need->lanes)
            *need = sweep->registers.items[--sweep->registers.count];
    }
    if (!node.lanes)
        return;
    /* A uniform register may be spilled to a lane that has no thread. */
    if (written.is_uniform)
        node.lanes = node.lanes & step->lanes.existing ? node.lanes & step->lanes.existing : 1;
    LIST_PUSH(sweep->arena, &flow->nodes, node);
}

static void need_loaded_bytes(Sweep *sweep, uint32_t index, uint64_t lanes) {
    const FlowNode *node = &sweep->flow.nodes.items[index];
    const TraceStep *step = node->step;
    uint32_t words = 0, word = 0;
    for (uint32_t i = 0; i < step->instruction->writes.count; i++) {
        bool is_word = !step->instruction->writes.items[i].is_boolean;
        words += is_word;
        word += is_word && i < node->write;
    }
    for (uint32_t i = 0; i < step->access_count; i++) {
        const TraceAccess *access = accesses_of(sweep, step) + i;
        if (!flow_register(node).is_uniform && !(lanes >> access->lane & 1))
            continue;
        if (is_word_by_word(step, access, words) && !flow_register(node).is_boolean)
            need_bytes(sweep, index, access->place + (uint64_t)word * WORD_BYTES, WORD_BYTES);
        else
            need_bytes(sweep, index, access->place, access->size);
    }
}

static void need_inputs(Sweep *sweep, uint32_t index) {
    const FlowNode *node = &sweep->flow.nodes.items[index];
    const TraceStep *step = node->step;
    const TraceInstruction *instruction = step->instruction;
    TraceRegister written = flow_register(node);
    uint64_t lanes = node->lanes;
    if (instruction->crosses_lanes)
        lanes = step->lanes.active;
    else if (step->lanes.read)
        lanes = step->lanes.read;
    else if (written.is_mask)
        lanes &= step->lanes.active; /* its other bits are cleared */
    if (!lanes)
        return;
    need_registers(sweep, index, step,
                   written.is_boolean ? instruction->boolean_reads : instruction->reads, lanes,
                   false);
    need_registers(sweep, index, step, instruction->addresses, lanes, true);
    need_loaded_bytes(sweep, index, lanes);
}

static uint32_t last_storing_thread(const Sweep *sweep, uint64_t place, uint32_t thread) {
    LIST_EACH(step, &sweep->trace->steps) {
        for (uint32_t i = 0; i < step->access_count; i++) {
            const TraceAccess *access = accesses_of(sweep, step) + i;
            if (access->kind != ACCESS_LOAD && place - access->place < access->size)
                thread = step->id.first_thread + access->lane;
        }
    }
    return thread;
}

ValueFlow value_flow_build(Arena *arena, const MachineTrace *trace, uint64_t place,
                           uint32_t thread) {
    Sweep sweep = {arena, trace, {.word_place = place, .word_size = 1}};
    ValueFlow *flow = &sweep.flow;
    flow->thread = last_storing_thread(&sweep, place, thread);
    while (flow->nodes.count < FLOW_FIRST_VALUE)
        LIST_PUSH(arena, &flow->nodes, (FlowNode){.write = NO_INDEX});
    need_bytes(&sweep, FLOW_OUTPUT, place, 1);
    for (uint32_t i = trace->steps.count; i-- > 0;) {
        const TraceStep *step = &trace->steps.items[i];
        uint32_t first_added = flow->nodes.count, lane = flow->thread - step->id.first_thread;
        for (uint32_t write = 0; write < step->instruction->writes.count; write++)
            meet_write(&sweep, step, write);
        meet_stores(&sweep, step);
        for (uint32_t added = first_added; added < flow->nodes.count; added++)
            need_inputs(&sweep, added);
        if (lane < TRACE_LANES && step->lanes.reached >> lane & 1)
            need_registers(&sweep, FLOW_PATH, step, step->instruction->conditions,
                           UINT64_C(1) << lane, false);
    }
    LIST_EACH(need, &sweep.registers) {
        const TraceStep **reader = &flow->nodes.items[need->consumer].unset_reader;
        if (!need->read.is_mask && (!*reader || need->reader < *reader))
            *reader = need->reader;
    }
    return *flow;
}

void value_flow_mark_inputs(const ValueFlow *flow, uint32_t from, bool *marks) {
    marks[from] = true;
    for (uint32_t i = from; i < flow->nodes.count; i++)
        for (uint32_t j = 0; marks[i] && j < flow->nodes.items[i].inputs.count; j++) {
            const FlowEdge *input = &flow->nodes.items[i].inputs.items[j];
            marks[input->node] |= !input->is_address;
        }
}
