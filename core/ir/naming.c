/* The words by which patterns know IR instructions; editor.h declares it. */
#include <string.h>

#include "core/ir/editor.h"
#include "core/ir/table.h"
#include "core/program/edit.h"

enum { SIGNIFICANT_NAME_PARTS = 4 };

static const OperationKind kinds[] = {
    {"and or xor", "logic", true},
    {"add sub", "add", true},
    {"llvm.amdgcn.mul.u24 llvm.amdgcn.mul.i24 llvm.vector.reduce.mul llvm.smul.with.overflow "
     "llvm.umul.with.overflow",
     "multiply"},
    {"shl lshr ashr", "shift", true},
    {"llvm.fshl llvm.fshr", "funnel shift"},
    {"llvm.smin llvm.smax llvm.umin llvm.umax", "min or max"},
    {"sdiv srem", "signed division"},
    {"udiv urem", "unsigned division"},
    {"llvm.uadd.with.overflow llvm.usub.with.overflow llvm.uadd.sat llvm.usub.sat", "carry"},
    {"llvm.ctlz llvm.cttz", "count zeros"},
    {"fneg", "negate"},
    {"fadd fsub llvm.vector.reduce.fadd", "float add"},
    {"fmul fdiv llvm.fma llvm.fmuladd llvm.vector.reduce.fmul", "float multiply"},
    {"llvm.minnum llvm.maxnum llvm.minimum llvm.maximum llvm.minimumnum llvm.maximumnum "
     "llvm.vector.reduce.fmin llvm.vector.reduce.fmax llvm.vector.reduce.fminimum "
     "llvm.vector.reduce.fmaximum",
     "float min or max"},
    {"sitofp uitofp", "integer to float"},
    {"fptosi fptoui llvm.fptosi.sat llvm.fptoui.sat", "float to integer"},
    {"zext sext", "extend", true},
    {"insertelement shufflevector", "build vector", true},
    {"icmp", "compare", true},
    {"select", "select", true},
    {"trunc", "truncate", true},
    {"extractvalue extractelement", "extract", true},
    {"mul", "multiply", true},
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
    return kind && kind->is_routine;
}
