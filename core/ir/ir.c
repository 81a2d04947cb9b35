#include "core/ir/ir.h"

#include "core/ir/editor.h"
#include "core/ir/printer.h"
#include "core/ir/reader/import.h"

enum { READS_AND_WRITES = EFFECT_READS_MEMORY | EFFECT_WRITES_MEMORY };

static Effects effects_of(const Instr *instr) {
    static const Effects by_form[IR_FORM_COUNT] = {
        [IR_FORM_LOAD] = EFFECT_READS_MEMORY,
        [IR_FORM_STORE] = EFFECT_WRITES_MEMORY,
        [IR_FORM_UPDATE] = READS_AND_WRITES,
        [IR_FORM_COMPARE_SWAP] = READS_AND_WRITES,
        [IR_FORM_PHI] = EFFECT_PHI,
        [IR_FORM_CALL] = EFFECT_CALLS,
        [IR_FORM_BRANCH] = EFFECT_BRANCHES,
        [IR_FORM_SWITCH] = EFFECT_BRANCHES,
        [IR_FORM_RETURN] = EFFECT_LEAVES,
        [IR_FORM_UNREACHABLE] = EFFECT_LEAVES,
        [IR_FORM_OPAQUE] = EFFECT_UNKNOWN,
        [IR_FORM_COPY] = READS_AND_WRITES,
        [IR_FORM_FILL] = EFFECT_WRITES_MEMORY,
        [IR_FORM_MASKED_LOAD] = EFFECT_READS_MEMORY,
        [IR_FORM_MASKED_STORE] = EFFECT_WRITES_MEMORY,
        [IR_FORM_LIFETIME] = EFFECT_WRITES_MEMORY,
        /* These never return, but LLVM does not let them end a block. */
        [IR_FORM_TRAP] = EFFECT_CALLS,
        [IR_FORM_EXIT] = EFFECT_CALLS,
        [IR_FORM_MEMORY_BARRIER] = EFFECT_SYNCHRONISES,
        [IR_FORM_BARRIER] = EFFECT_SYNCHRONISES,
        [IR_FORM_WARP] = EFFECT_SYNCHRONISES,
    };
    IrForm form = ir_op_of(instr)->form;
    Effects effects = by_form[form];
    if (instr->choices[IR_CHOICE_ORDERING] != ORDER_PLAIN)
        effects |= EFFECT_SYNCHRONISES;
    for (uint32_t i = 0; form == IR_FORM_OPAQUE && i < instr->operand_count; i++)
        if (instr->operands[i].kind == OPERAND_BLOCK)
            effects |= EFFECT_BRANCHES;
    return effects;
}

const Language ir_language = {
    .name = "LLVM IR",
    .extension = ".ll",
    .comment = ";",
    .read = ir_import,
    .print = ir_print_module,
    .print_batch = ir_print_batch,
    .print_instr = ir_print_one_instr,
    .effects = effects_of,
    .editor = &ir_editor,
};
