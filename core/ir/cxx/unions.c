/* Finds the allocas that are unions: those that are only ever accessed whole, as several types. */
#include "core/ir/cxx/printer.h"

typedef LIST(const Type *) TypeList;

static bool is_alloca_of(const CxxPrinter *printer, const Operand *value, const Type *type) {
    const Instr *definition =
        value->kind == OPERAND_VARIABLE ? printer->body.uses[value->index].definition : NULL;
    return definition && ir_op_of(definition)->action == IR_DO_ALLOCA &&
           definition->types[0] == type;
}

static void add_member(CxxPrinter *printer, TypeList *members, const Type *type) {
    LIST_EACH(member, members) {
        if (*member == type)
            return;
    }
    LIST_PUSH(printer->arena, members, type);
}

/* A store to one member leaves the bytes beyond it unspecified, so each must fill the union. */
static bool suits_union(CxxPrinter *printer, const Instr *instr, uint32_t source,
                        TypeList *members) {
    const Operand *sources = ir_sources(instr);
    const Type *type = members->items[0];
    uint64_t size = ir_allocation_size(printer->arch->family, type);
    IrAction action = ir_op_of(instr)->action;
    if (action == IR_DO_COPY)
        return is_alloca_of(printer, &sources[!source], type) &&
               sources[2].kind == OPERAND_CONSTANT && sources[2].bits == size;
    if ((action != IR_DO_LOAD && (action != IR_DO_STORE || !source)) ||
        instr->choices[IR_CHOICE_ORDERING] != ORDER_PLAIN)
        return false;
    const Type *accessed = action == IR_DO_LOAD ? ir_result_type(instr) : sources->type;
    add_member(printer, members, accessed);
    return cxx_has_ir_layout(printer->arch, accessed) &&
           ir_allocation_size(printer->arch->family, accessed) == size;
}

const Type *cxx_union_members(CxxPrinter *printer, const Type *type) {
    TypeList members = {0};
    add_member(printer, &members, type);
    LIST_EACH(block, &printer->body.function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            for (uint32_t i = 0; i < ir_source_count(instr); i++)
                if (is_alloca_of(printer, &ir_sources(instr)[i], type) &&
                    !suits_union(printer, instr, i, &members))
                    return NULL;
        }
    }
    return members.count > 1 ? type_struct(members.items, members.count, false) : NULL;
}
