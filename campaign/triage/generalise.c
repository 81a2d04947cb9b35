#include "campaign/triage/generalise.h"

#include "campaign/triage/kernel_symptoms.h"
#include "reducer/params.h"

enum { MOST_INPUTS = 8, WIDEST_INPUT = 64 };

static bool make_input(Kernel *kernel, uint32_t id, uint32_t source, Uint128 bits) {
    const Editor *editor = module_editor(kernel->module);
    Cursor at;
    if (!cursor_find(kernel->module, id, &at))
        return false;
    Instr *instr = cursor_instr(&at);
    Operand old = *instr_source(instr, source);
    bool is_guard = instr_source(instr, source) == &instr->guard;
    const Type *type = old.kind == OPERAND_VARIABLE
                           ? cursor_function(&at)->variables.items[old.index].type
                       : old.kind == OPERAND_CONSTANT ? old.type
                                                      : NULL;
    IoParam param = {type ? editor->number_type(type) : NULL};
    if (!param.type || param.type->kind == TYPE_VECTOR || param.type->bits > WIDEST_INPUT ||
        !(is_guard || editor->takes_variable(instr, instr->result_count + source)))
        return false;
    Launch *launch = kernel->launches.items;
    at.is_io = true;
    Operand input = io_read_input(&at, launch, param);
    input.negated = old.negated;
    input.selector = old.selector;
    *instr_source(cursor_instr(&at), source) = input;
    bits &= low_mask(param.type->bits);
    Arena *arena = kernel->module->arena;
    LIST_PUSH(arena, &launch->args, io_input_arg(arena, param, (const Uint128 *[]){&bits}, 1));
    return true;
}

bool kernel_generalise(Arena *arena, const StudiedKernel *studied, Kernel *general) {
    const Kernel *kernel = &studied->indexed.kernel;
    uint32_t entry =
        module_find_kernel(kernel->module, kernel->launches.items->kernel, &(Error){""});
    if (entry == NO_INDEX || !kernel_is_plain(arena, studied))
        return false;
    const Essentials *essentials = &studied->essentials[entry];
    const Graph *graph = essentials->graph;
    uint32_t inputs = 0;
    *general = kernel_copy(arena, kernel);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        for (uint32_t source = 0; source < ESSENTIAL_MOST_SOURCES; source++) {
            Origin origin = graph_origin(graph, node, source);
            if (origin.is_constant && inputs < MOST_INPUTS && !is_data_movement(graph, node) &&
                !source_is_essential(essentials, node, source, &origin))
                inputs += make_input(general, graph->nodes[node].instr->id, source, origin.bits);
        }
    }
    return inputs > 0;
}
