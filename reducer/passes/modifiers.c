/* Drops flags and modifiers from instructions, and limits and attributes from functions. */
#include "reducer/pass.h"

enum { MOST_MODIFIERS = 4 };
enum {
    LIMITS = MOST_MODIFIERS,
    ATTRIBUTES,
    FUNCTION_FLAGS,
    DIRECTIVES,
    ONE_ATTRIBUTE,
    ONE_DIRECTIVE
};

static void propose_attributes(const ReduceState *state, ProposedEdits *out) {
    for (uint32_t function = 0; function < state->kernel.module->functions.count; function++)
        for (uint32_t variant = LIMITS; variant <= FUNCTION_FLAGS; variant++)
            propose(out, 0, variant, function, DELAY_LONG);
    propose(out, 0, DIRECTIVES, 0, DELAY_LONG);
    const StringList *attributes = &graph_function(&state->graphs[state->entry])->attributes;
    const StringList *directives = &state->kernel.module->directives;
    for (uint32_t i = 0; i < attributes->count; i++)
        propose(out, 0, ONE_ATTRIBUTE, i, DELAY_UNTIL_LAST);
    for (uint32_t i = 0; i < directives->count; i++)
        propose(out, 0, ONE_DIRECTIVE, i, DELAY_UNTIL_LAST);
}

static void propose_modifiers(UNUSED const ReduceState *state, const Graph *graph, uint32_t node,
                              ProposedEdits *out) {
    for (uint32_t nth = 0; nth < MOST_MODIFIERS; nth++) {
        Instr instr = instr_copy(out->arena, graph->nodes[node].instr);
        if (module_editor(graph->module)->drop_modifier(&instr, nth))
            propose(out, instr.id, nth, 0, DELAY_UNTIL_LAST);
    }
}

static void drop_param_attributes(Function *function) {
    LIST_EACH(param, &function->params) {
        param->range = (Operand){0};
        if (!param->pointee && function->is_kernel)
            param->flags = 0;
    }
}

/* By its text, since other edits may have moved it. */
static bool drop_string(StringList *list, const char *unwanted) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (string_equal(list->items[i], unwanted)) {
            LIST_REMOVE(list, i);
            return true;
        }
    }
    return false;
}

static bool drop_modifier(const ReduceState *state, const Edit *edit, Kernel *candidate,
                          Cursor *at) {
    const Editor *editor = module_editor(candidate->module);
    const Module *before = state->kernel.module;
    Function *function = &candidate->module->functions
                              .items[edit->variant < DIRECTIVES ? edit->index : state->entry];
    switch (edit->variant) {
    case LIMITS: function->max_threads = function->max_registers = 0; return true;
    case ATTRIBUTES:
        function->attributes.count = 0;
        drop_param_attributes(function);
        return true;
    case FUNCTION_FLAGS:
        /* Those of a function that is called, and all of PTX's, say how it is linked. */
        if (edit->index != state->entry || !editor->single_assignment)
            return false;
        function->flags = 0;
        return true;
    case DIRECTIVES: candidate->module->directives.count = 0; return true;
    case ONE_ATTRIBUTE:
        return drop_string(&function->attributes,
                           before->functions.items[state->entry].attributes.items[edit->index]);
    case ONE_DIRECTIVE:
        return drop_string(&candidate->module->directives, before->directives.items[edit->index]);
    default: return editor->drop_modifier(cursor_instr(at), edit->variant);
    }
}

const Pass modifiers_pass = {PASS_ON_CODE, .propose = propose_attributes,
                             .propose_for = propose_modifiers, .apply = drop_modifier};
