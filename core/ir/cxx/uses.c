/* How a function uses each of its values. */
#include "core/ir/cxx/printer.h"
#include "core/ir/cxx/spellings.h"

const Instr *cxx_definition_as(const CxxBody *body, const Operand *value, const char *row) {
    const Instr *instr =
        value->kind == OPERAND_VARIABLE ? body->uses[value->index].definition : NULL;
    return instr && string_equal(instr->opcode->name, row) ? instr : NULL;
}

static void note_uses(CxxBody *body, uint32_t block, const Instr *instr) {
    const Operand *sources = ir_sources(instr);
    if (instr->result_count)
        body->uses[instr->operands->index].definition = instr;
    for (uint32_t i = 0; i < ir_source_count(instr); i++) {
        if (sources[i].kind != OPERAND_VARIABLE)
            continue;
        CxxUses *uses = &body->uses[sources[i].index];
        uses->count++;
        uses->block = ir_op_of(instr)->action == IR_DO_PHI ? sources[i + 1].index : block;
        uses->wants_sign |=
            ir_op_of(instr) == ir_op("sext") || cxx_wants_sign(instr->opcode->name, i);
    }
}

static bool keeps_nan_bits(const IrOp *op) {
    return op->family == IR_FAMILY_SELECT || op->family == IR_FAMILY_VECTOR ||
           op->action == IR_DO_PHI || op == ir_op("fneg") || op == ir_op("llvm.fabs");
}

static bool shows_nan_bits(const IrOp *op) {
    return (op->family > IR_FAMILY_CONVERT && op->action != IR_DO_PHI) || op == ir_op("bitcast") ||
           op == ir_op("llvm.copysign");
}

/* As `x` in `x != x ? other : x`. */
static bool is_chosen_unless_nan(const CxxBody *body, const Instr *instr, uint32_t source) {
    const Operand *sources = ir_sources(instr);
    const Instr *test =
        ir_op_of(instr) == ir_op("select")
            ? cxx_definition_as(body, sources, source == 2 ? "fcmp uno" : "fcmp ord")
            : NULL;
    return test && cxx_is_same_variable(ir_sources(test), &sources[source]);
}

static void show_nan_bits(CxxBody *body, const Instr *user) {
    for (uint32_t i = 0; i < ir_source_count(user); i++) {
        const Operand *source = &ir_sources(user)[i];
        if (source->kind != OPERAND_VARIABLE || body->uses[source->index].shows_nan_bits ||
            type_scalar(source->type)->kind == TYPE_BITS || is_chosen_unless_nan(body, user, i))
            continue;
        CxxUses *uses = &body->uses[source->index];
        uses->shows_nan_bits = true;
        if (uses->definition && keeps_nan_bits(ir_op_of(uses->definition)))
            show_nan_bits(body, uses->definition);
    }
}

void cxx_find_uses(CxxBody *body) {
    const Function *function = body->function;
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        LIST_EACH(instr, &function->blocks.items[block].instrs) {
            note_uses(body, block, instr);
        }
    }
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            if (shows_nan_bits(ir_op_of(instr)))
                show_nan_bits(body, instr);
        }
    }
}

bool cxx_is_below_greatest(const CxxBody *body, const Operand *value) {
    for (uint32_t block = body->block; block; block = body->graph.blocks[block].dominator) {
        const IndexList *from = &body->graph.blocks[block].predecessors;
        const Block *before = &body->function->blocks.items[*from->items];
        const Instr *branch = &before->instrs.items[before->instrs.count - 1];
        if (from->count > 1 || ir_op_of(branch)->action != IR_DO_BRANCH)
            continue;
        const Instr *test = cxx_definition_as(body, ir_sources(branch), "icmp slt");
        if (test && ir_sources(branch)[1].index == block &&
            cxx_is_same_variable(ir_sources(test), value))
            return true;
    }
    return false;
}
