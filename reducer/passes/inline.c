/* Puts a function's body in place of its call. */
#include "reducer/pass.h"

typedef struct Inlining {
    Module *module;
    uint32_t caller, callee;
    uint32_t first_block, first_variable; /* of the copy */
    uint32_t *symbols;                    /* what stands for each of the module's */
    OperandRefs arguments, results;
} Inlining;

static const Operand *callee_of(const Instr *call) {
    const Operand *callee = &call->operands[call->result_count];
    return call->operand_count > call->result_count && callee->kind == OPERAND_FUNCTION ? callee
                                                                                        : NULL;
}

static uint32_t count_returns(const Graph *graph) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->node_count; i++)
        count += (graph->nodes[i].effects & EFFECT_LEAVES) != 0;
    return count;
}

/* In IR, more than one return would need a phi; flattening gets it there. */
static void propose_call(const ReduceState *state, const Graph *graph, uint32_t index,
                         ProposedEdits *out) {
    const GraphNode *node = &graph->nodes[index];
    const Operand *callee = node->effects & EFFECT_CALLS ? callee_of(node->instr) : NULL;
    if (!callee || callee->index == graph->function || instr_is_guarded(node->instr))
        return;
    const Graph *body = &state->graphs[callee->index];
    if (body->block_count &&
        (!module_editor(graph->module)->single_assignment || count_returns(body) == 1))
        propose(out, node->instr->id, 0, 0, DELAY_SHORT);
}

static void pair_symbols(Inlining *inlining, const ParamList *params, const OperandRefs *passed) {
    for (uint32_t i = 0; i < passed->count; i++)
        if (params->items[i].value.kind == OPERAND_SYMBOL)
            inlining->symbols[params->items[i].value.index] = passed->items[i]->index;
}

static void copy_declarations(Inlining *inlining, const Function *callee) {
    Module *module = inlining->module;
    Function *caller = &module->functions.items[inlining->caller];
    inlining->first_variable = caller->variables.count;
    LIST_EACH(variable, &callee->variables) {
        function_add_variable(module, caller, variable->type, NULL);
    }
    uint32_t count = module->symbols.count;
    inlining->symbols = ARENA_ARRAY(module->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        Symbol symbol = module->symbols.items[i];
        inlining->symbols[i] = i;
        if (symbol.function != inlining->callee)
            continue;
        symbol.function = inlining->caller;
        symbol.name =
            arena_printf(module->arena, "%s_inlined%u", symbol.name, module->symbols.count);
        inlining->symbols[i] = module_add_symbol(module, symbol);
    }
    pair_symbols(inlining, &callee->params, &inlining->arguments);
    if (!module_editor(module)->single_assignment)
        pair_symbols(inlining, &callee->results, &inlining->results);
}

static void translate(const Inlining *inlining, Operand *leaf) {
    if (leaf->kind == OPERAND_VARIABLE)
        leaf->index += inlining->first_variable;
    else if (leaf->kind == OPERAND_BLOCK)
        leaf->index += inlining->first_block;
    else if (leaf->kind == OPERAND_SYMBOL)
        leaf->index = inlining->symbols[leaf->index];
}

/* Returns what an IR function returns. */
static Operand copy_body(const Inlining *inlining, const Function *callee) {
    Module *module = inlining->module;
    Operand returned = {0};
    Cursor at = {module, inlining->caller, inlining->first_block};
    LIST_EACH(block, &callee->blocks) {
        LIST_EACH(original, &block->instrs) {
            Instr instr = instr_copy(module->arena, original);
            OperandRefs leaves = {0};
            for (uint32_t i = 0; i < instr.operand_count; i++)
                operand_add_leaves(module->arena, &instr.operands[i], &leaves);
            operand_add_leaves(module->arena, &instr.guard, &leaves);
            LIST_EACH(leaf, &leaves) {
                translate(inlining, *leaf);
            }
            if (module->language->effects(&instr) & EFFECT_LEAVES) {
                Operand guard = instr.guard;
                returned = instr.operand_count ? instr.operands[0] : returned;
                instr = module_editor(module)->jump(module->arena,
                                                    inlining->first_block + callee->blocks.count);
                instr.guard = guard;
            }
            cursor_insert(&at, instr);
        }
        at = (Cursor){module, at.function, at.block + 1};
    }
    return returned;
}

/* Moves what follows the call to a block of its own, with room for `gap` blocks before it. */
static void split_at_call(Cursor *at, uint32_t gap) {
    Function *caller = cursor_function(at);
    uint32_t rest = at->block + gap + 1;
    function_insert_blocks(at->module, caller, at->block + 1, gap + 1);
    for (uint32_t i = at->index + 1; i < cursor_block(at)->instrs.count; i++)
        LIST_PUSH(at->module->arena, &caller->blocks.items[rest].instrs,
                  cursor_block(at)->instrs.items[i]);
    cursor_block(at)->instrs.count = at->index;
    IndexList successors = block_successors(at->module->arena, at->module, caller, rest);
    LIST_EACH(successor, &successors) {
        block_rename_predecessor(at->module, &caller->blocks.items[*successor], at->block, rest);
    }
}

static bool kinds_match(const ParamList *params, const OperandRefs *passed) {
    for (uint32_t i = 0; i < MIN_OF(params->count, passed->count); i++)
        if ((params->items[i].value.kind == OPERAND_SYMBOL) !=
            (passed->items[i]->kind == OPERAND_SYMBOL))
            return false;
    return params->count == passed->count;
}

/* IR lists a call's arguments after the callee; PTX has one list of them. */
static bool read_call(Inlining *inlining, Instr *call, const Function *callee) {
    Arena *arena = inlining->module->arena;
    if (module_editor(inlining->module)->single_assignment) {
        if (call->operand_count < call->result_count + 1 + callee->params.count)
            return false;
        for (uint32_t i = 0; i < callee->params.count; i++)
            LIST_PUSH(arena, &inlining->arguments, &call->operands[call->result_count + 1 + i]);
        inlining->results = instr_results(arena, call);
        return true;
    }
    operand_add_leaves(arena, &call->operands[0], &inlining->results);
    operand_add_leaves(arena, &call->operands[call->operand_count - 1], &inlining->arguments);
    return kinds_match(&callee->params, &inlining->arguments) &&
           kinds_match(&callee->results, &inlining->results);
}

static bool inline_call(UNUSED const ReduceState *state, UNUSED const Edit *edit, Kernel *candidate,
                        Cursor *at) {
    Module *module = candidate->module;
    const Editor *editor = module_editor(module);
    Instr call = *cursor_instr(at);
    Inlining inlining = {module, at->function, callee_of(&call)->index, at->block + 1};
    const Function *callee = &module->functions.items[inlining.callee];
    if (!read_call(&inlining, &call, callee))
        return false;
    copy_declarations(&inlining, callee);
    split_at_call(at, callee->blocks.count);
    Operand returned = copy_body(&inlining, callee);
    if (editor->single_assignment && call.result_count && returned.kind == OPERAND_NONE)
        returned = (Operand){.kind = OPERAND_POISON, .type = call.operands[0].type};
    Cursor rest = {module, at->function, inlining.first_block + callee->blocks.count};
    for (uint32_t i = 0; i < inlining.results.count; i++) {
        if (!editor->single_assignment) {
            returned = callee->results.items[i].value;
            translate(&inlining, &returned);
        }
        if (inlining.results.items[i]->kind == OPERAND_VARIABLE)
            edit_assign(&rest, *inlining.results.items[i], returned);
    }
    for (uint32_t i = 0; i < callee->params.count; i++) {
        Operand param = callee->params.items[i].value, argument = *inlining.arguments.items[i];
        translate(&inlining, &param);
        argument.selector = 0;
        if (param.kind == OPERAND_VARIABLE)
            edit_assign(at, param, argument);
    }
    cursor_insert(at, editor->jump(module->arena, inlining.first_block));
    return true;
}

const Pass inline_pass = {PASS_ON_CODE, .propose_for = propose_call, .apply = inline_call};
