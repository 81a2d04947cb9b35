#include "reducer/pass.h"

#include "core/base/map.h"

/* Those that gain most come first. */
static const Pass *const passes[] = {
    &dce_pass,       &promote_pass,     &slice_pass,   &extract_pass, &threads_pass,
    &to_output_pass, &drop_pass,        &flatten_pass, &inline_pass,  &to_input_pass,
    &bypass_pass,    &to_constant_pass, &narrow_pass,  &plain_pass,   &modifiers_pass,
    &constants_pass, &arguments_pass,
};

void propose(ProposedEdits *out, uint32_t id, uint32_t variant, uint32_t index, uint32_t delay) {
    LIST_PUSH(out->arena, &out->list, (ProposedEdit){{out->pass, id, variant, index}, delay});
}

/* One scan for each variant keeps the program's order within it. */
static void group_by_variant(ProposedEdits *all, uint32_t first) {
    uint32_t count = all->list.count - first;
    const ProposedEdit *mixed =
        arena_copy(all->arena, all->list.items + first, count * sizeof *mixed);
    for (uint32_t variant = 0, next = first; next < all->list.count; variant++)
        for (uint32_t i = 0; i < count; i++)
            if (mixed[i].edit.variant == variant)
                all->list.items[next++] = mixed[i];
}

ProposedEdits passes_propose(const ReduceState *state, Arena *arena) {
    ProposedEdits all = {arena};
    const Graph *end = state->graphs + state->kernel.module->functions.count;
    for (; all.pass < COUNT_OF(passes); all.pass++) {
        const Pass *pass = passes[all.pass];
        uint32_t first = all.list.count;
        if (pass->propose)
            pass->propose(state, &all);
        for (const Graph *graph = state->graphs; pass->propose_for && graph < end; graph++)
            for (uint32_t node = 0; node < graph->node_count; node++)
                pass->propose_for(state, graph, node, &all);
        group_by_variant(&all, first);
    }
    return all;
}

const Pass *pass_of(const Edit *edit) {
    return passes[edit->pass];
}

bool pass_apply(const ReduceState *state, const Edit *edit, Kernel *candidate) {
    Cursor at = {candidate->module, state->entry};
    return (!edit->id || cursor_find(candidate->module, edit->id, &at)) &&
           pass_of(edit)->apply(state, edit, candidate, &at);
}

const Uint128 *last_traced(const ReduceState *state, const Edit *edit, uint32_t function,
                           uint32_t variable, uint32_t thread) {
    const TracedValue *seen =
        reduce_state_traced_value(state, function, variable, thread, UINT32_MAX, edit->id);
    return seen && seen->exact ? seen->elements : NULL;
}

const Uint128 *typical_value(const ReduceState *state, const Edit *edit, uint32_t function,
                             uint32_t variable) {
    const Uint128 *value = last_traced(state, edit, function, variable, state->wrong_thread);
    LIST_EACH(seen, &state->variables[function][variable].trace) {
        if (value)
            break;
        value = seen->exact && seen->id == edit->id ? seen->elements : NULL;
    }
    return value;
}

bool node_has_traced_results(const ReduceState *state, const Graph *graph, uint32_t node) {
    const GraphNode *own = &graph->nodes[node];
    LIST_EACH(result, &own->results) {
        uint32_t variable = (*result)->index;
        const Edit edit = {.id = own->instr->id};
        bool never_ran = !state->variables[graph->function][variable].trace.count;
        if (!module_editor(graph->module)->number_type(graph_variable_type(graph, variable)) ||
            !(never_ran || typical_value(state, &edit, graph->function, variable)))
            return false;
    }
    return graph_is_read(graph, node) && !(own->effects & EFFECT_BRANCHES);
}

void replace_results(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at,
                     MakeValue *make) {
    Arena scratch = {0};
    OperandRefs results = instr_results(&scratch, cursor_instr(at));
    Operand guard = cursor_instr(at)->guard;
    Cursor after = cursor_after(at);
    cursor_remove(at);
    after.index--;
    after.is_io = true;
    LIST_EACH(result, &results) {
        const Type *type = cursor_function(at)->variables.items[(*result)->index].type;
        Operand variable =
            operand_variable((*result)->index, module_editor(at->module)->number_type(type));
        if (!state->graphs[at->function].reads[variable.index])
            continue;
        Operand value = make(state, edit, candidate, &after, variable);
        if (guard.kind == OPERAND_NONE) {
            edit_assign(&after, variable, value);
        } else {
            module_editor(at->module)->copy(&after, variable, value);
            cursor_block(&after)->instrs.items[after.index - 1].guard = guard;
        }
    }
    arena_free(&scratch);
}

typedef enum StoreUse { NO_STORE, UNREAD_STORE, NEEDED_STORE, WRONG_STORE } StoreUse;

static bool **find_loaded_bytes(const ReduceState *state, Arena *scratch) {
    const Launch *launch = reduce_state_launch(state);
    bool **loaded = ARENA_ARRAY(scratch, bool *, launch->args.count);
    for (uint32_t i = 0; i < launch->args.count; i++)
        loaded[i] = ARENA_ARRAY(scratch, bool, arg_buffer_bytes(&launch->args.items[i]));
    LIST_EACH(entry, &state->accesses) {
        bool is_load = entry->buffer != NO_BUFFER && entry->access.kind == ACCESS_LOAD;
        for (uint32_t i = 0; is_load && i < entry->access.size; i++)
            loaded[entry->buffer][entry->offset + i] = true;
    }
    return loaded;
}

/* From an instruction's id to its StoreUse. */
static Map classify_stores(const ReduceState *state, Arena *scratch) {
    Map uses = {0};
    bool **loaded = find_loaded_bytes(state, scratch);
    LIST_EACH(entry, &state->accesses) {
        if (entry->buffer == NO_BUFFER || !access_writes(&entry->access))
            continue;
        uint32_t use = UNREAD_STORE, before = NO_STORE;
        for (uint32_t at = entry->offset; at < entry->offset + entry->access.size; at++) {
            bool is_wrong = entry->buffer == state->wrong_buffer && at == state->wrong_offset;
            use = MAX_OF(use, is_wrong                    ? WRONG_STORE
                              : loaded[entry->buffer][at] ? NEEDED_STORE
                                                          : UNREAD_STORE);
        }
        const char *key = (const char *)&entry->access.where;
        map_find(&uses, key, sizeof entry->access.where, &before);
        map_put(scratch, &uses, key, sizeof entry->access.where, MAX_OF(use, before));
    }
    return uses;
}

void prune_effects(const ReduceState *state, Kernel *candidate, Pruning pruning,
                   bool keep_wrong_output) {
    Arena scratch = {0};
    Map uses = classify_stores(state, &scratch);
    for (uint32_t function = 0; function < candidate->module->functions.count; function++) {
        Graph graph = graph_build(&scratch, candidate->module, function);
        for (uint32_t i = graph.node_count; i-- > 0;) {
            const GraphNode *node = &graph.nodes[i];
            uint32_t use = NO_STORE;
            map_find(&uses, (const char *)&node->instr->id, sizeof node->instr->id, &use);
            bool has_effect =
                node->effects & (EFFECT_WRITES_MEMORY | EFFECT_SYNCHRONISES | EFFECT_CALLS);
            bool goes = use == WRONG_STORE ? !keep_wrong_output
                                           : use == UNREAD_STORE || pruning == PRUNE_EFFECTS;
            bool is_new_io = node->instr->is_io && !node->instr->id;
            Cursor at = graph_cursor(&graph, i);
            if (has_effect && goes && !is_new_io && !graph_is_read(&graph, i))
                cursor_remove(&at);
        }
    }
    arena_free(&scratch);
}
