/* Finds the types whose objects are unions. An object is an alloca, or a helper's byval parameter.
 * Those of a type are unions if they are only ever accessed whole: as several types, or to be
 * passed by value. */
#include "core/ir/cxx/printer.h"

typedef struct Search {
    CxxPrinter *printer;
    const Type *type;
    LIST(const Type *) members;
    bool *is_object; /* by variable of the function at hand */
    bool is_passed;
} Search;

static bool is_object(const Search *search, const Operand *value) {
    return value->kind == OPERAND_VARIABLE && search->is_object[value->index];
}

static void add_member(Search *search, const Type *type) {
    LIST_EACH(member, &search->members) {
        if (*member == type)
            return;
    }
    LIST_PUSH(search->printer->arena, &search->members, type);
}

static bool is_passed_by_value(const Search *search, const Instr *call, uint32_t source) {
    const Operand *target = ir_sources(call);
    if (target->kind != OPERAND_FUNCTION || !source)
        return false;
    const ParamList *params = &search->printer->module->functions.items[target->index].params;
    return source <= params->count && params->items[source - 1].pointee == search->type;
}

/* A store to one member leaves the bytes beyond it unspecified, so each must fill the union. */
static bool suits_union(Search *search, const Instr *instr, uint32_t source) {
    const Arch *arch = search->printer->arch;
    const Operand *sources = ir_sources(instr);
    uint64_t size = ir_allocation_size(arch->family, search->type);
    IrAction action = ir_op_of(instr)->action;
    if (action == IR_DO_CALL)
        return is_passed_by_value(search, instr, source);
    if (action == IR_DO_COPY)
        return is_object(search, &sources[!source]) && sources[2].kind == OPERAND_CONSTANT &&
               sources[2].bits == size;
    if ((action != IR_DO_LOAD && (action != IR_DO_STORE || !source)) ||
        instr->choices[IR_CHOICE_ORDERING] != ORDER_PLAIN)
        return false;
    const Type *accessed = action == IR_DO_LOAD ? ir_result_type(instr) : sources->type;
    add_member(search, accessed);
    return cxx_has_ir_layout(arch, accessed) && ir_allocation_size(arch->family, accessed) == size;
}

static void find_objects(Search *search, const Function *function) {
    search->is_object = ARENA_ARRAY(search->printer->arena, bool, function->variables.count);
    LIST_EACH(param, &function->params) {
        if (!function->is_kernel && param->flags & IR_BYVAL && param->pointee == search->type)
            search->is_object[param->value.index] = search->is_passed = true;
    }
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            if (ir_op_of(instr)->action == IR_DO_ALLOCA && instr->types[0] == search->type)
                search->is_object[instr->operands->index] = true;
        }
    }
}

static bool has_only_whole_accesses(Search *search, const Function *function) {
    find_objects(search, function);
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            for (uint32_t i = 0; i < ir_source_count(instr); i++)
                if (is_object(search, &ir_sources(instr)[i]) && !suits_union(search, instr, i))
                    return false;
        }
    }
    return true;
}

const Type *cxx_union_members(CxxPrinter *printer, const Type *type) {
    Search search = {printer, type};
    if (!cxx_has_ir_layout(printer->arch, type))
        return NULL;
    LIST_EACH(function, &printer->module->functions) {
        if (function->blocks.count && !has_only_whole_accesses(&search, function))
            return NULL;
    }
    if (!search.members.count)
        add_member(&search, type);
    return search.members.count > 1 || search.is_passed
               ? type_struct(search.members.items, search.members.count, false)
               : NULL;
}
