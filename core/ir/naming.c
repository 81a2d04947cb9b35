/* The words by which patterns know IR instructions; editor.h declares it. */
#include <string.h>

#include "core/ir/editor.h"
#include "core/ir/table.h"
#include "core/program/edit.h"

enum { SIGNIFICANT_NAME_PARTS = 4 };

static const OperationKind kinds[] = {
    {"and or xor", "logic", true},
    {"add sub", "add", true},
    {"mul", "multiply", true},
    {"shl lshr ashr", "shift", true},
    {"icmp", "compare", true},
    {"select", "select", true},
    {"llvm.fshl llvm.fshr", "funnel shift"},
    {"llvm.smin llvm.smax llvm.umin llvm.umax", "min or max"},
    {"sdiv srem", "signed division"},
    {"udiv urem", "unsigned division"},
    {"sitofp uitofp", "integer to float"},
    {"fptosi fptoui", "float to integer"},
    {"llvm.uadd.with.overflow llvm.usub.with.overflow", "carry"},
    {"trunc zext sext bitcast freeze extractvalue insertvalue extractelement insertelement "
     "shufflevector getelementptr phi br ret",
     "", true},
    {NULL},
};

/* Without a comparison's predicate. */
static size_t name_length(const char *name) {
    return string_starts_with(name + 1, "cmp ") ? strlen("icmp") : strlen(name);
}

static void add_marks(const Instr *instr, Text *out) {
    const Type *result = type_scalar(ir_result_type(instr));
    if (result->kind == TYPE_FLOAT && result->bits == 16)
        text_append(out, result->format == FLOAT_F16 ? " half" : " bfloat");
    if (instr->choices[IR_CHOICE_ORDERING] != ORDER_PLAIN)
        text_append(out, " atomic");
}

void ir_name_operation(const Instr *instr, Text *out) {
    text_append_bytes(out, instr->opcode->name, name_length(instr->opcode->name));
    add_marks(instr, out);
    if (!instr->operand_count || !instr->operands[0].type)
        return;
    const Type *type = instr->operands[0].type;
    text_printf(out, " %u-bit%s", type_scalar(type)->bits,
                type->kind == TYPE_VECTOR ? " vector" : "");
    if (instr->choices[IR_CHOICE_ORDERING] > ORDER_RELAXED)
        text_append(out, " ordered");
}

bool ir_name_kind(const Instr *instr, Text *out) {
    const char *name = instr->opcode->name;
    size_t length = 0;
    for (uint32_t parts = 0; parts < SIGNIFICANT_NAME_PARTS && name[length] && name[length] != ' ';
         parts++)
        length += 1 + strcspn(name + length + 1, ". ");
    Text stem = {0};
    text_append_bytes(&stem, name, length);
    const OperationKind *kind = operation_kind_find(kinds, text_string(&stem));
    text_append(out, kind ? kind->name : text_string(&stem));
    text_free(&stem);
    if (!kind || !kind->is_routine)
        add_marks(instr, out);
    return kind && kind->is_routine;
}
