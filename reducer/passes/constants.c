/* Makes constants and address offsets plainer. */
#include "reducer/pass.h"

enum { ZERO, ONE, LOW_BYTE, TOP_BIT, VARIANT_COUNT };

static Uint128 plainer(Uint128 bits, uint32_t variant) {
    switch (variant) {
    case ZERO: return 0;
    case ONE: return 1;
    case LOW_BYTE: return bits & UINT8_MAX;
    default:
        while (bits & (bits - 1))
            bits &= bits - 1;
        return bits;
    }
}

static bool is_adjustable(const Module *module, const Instr *instr, uint32_t index) {
    const Operand *operand = &instr->operands[index];
    if (operand->kind == OPERAND_ADDRESS)
        return operand->offset != 0;
    bool is_vector = operand->kind == OPERAND_LIST && module_editor(module)->single_assignment;
    return (operand->kind == OPERAND_CONSTANT || is_vector) &&
           module_editor(module)->takes_constant(instr, index);
}

static void propose_constants(UNUSED const ReduceState *state, const Graph *graph, uint32_t node,
                              ProposedEdits *out) {
    const Instr *instr = graph->nodes[node].instr;
    for (uint32_t i = instr->result_count; !instr->is_io && i < instr->operand_count; i++) {
        uint32_t variants = instr->operands[i].kind == OPERAND_ADDRESS ? 1 : VARIANT_COUNT;
        for (uint32_t variant = 0; variant < variants && is_adjustable(graph->module, instr, i);
             variant++)
            propose(out, instr->id, variant, i, DELAY_UNTIL_LAST);
    }
}

static bool simplify(UNUSED const ReduceState *state, const Edit *edit, Kernel *candidate,
                     Cursor *at) {
    Instr *instr = cursor_instr(at);
    if (edit->index >= instr->operand_count ||
        !is_adjustable(candidate->module, instr, edit->index))
        return false;
    Operand *operand = &instr->operands[edit->index];
    if (operand->kind == OPERAND_ADDRESS) {
        operand->offset = 0;
        return true;
    }
    bool changed = false;
    OperandRefs numbers = {0};
    operand_add_leaves(candidate->module->arena, operand, &numbers);
    LIST_EACH(number, &numbers) {
        if ((*number)->kind != OPERAND_CONSTANT ||
            plainer((*number)->bits, edit->variant) >= (*number)->bits)
            continue;
        (*number)->bits = plainer((*number)->bits, edit->variant);
        changed = true;
    }
    return changed;
}

const Pass constants_pass = {PASS_ON_CODE, .propose_for = propose_constants, .apply = simplify};
