/* IR's side of core/program/editor.h. */
#include "core/ir/editor.h"

#include <string.h>

#include "core/ir/builder.h"
#include "core/program/edit.h"

enum { WIDEST_NUMBER_BITS = 4096 };

static const Type *number_type(const Type *type) {
    const Type *element = type_scalar(type);
    bool is_number = element->kind == TYPE_FLOAT || element->kind == TYPE_BITS;
    return is_number && element->bits <= 128 && type->bits <= WIDEST_NUMBER_BITS ? type : NULL;
}

static bool depends_on_thread(const Instr *instr) {
    static const char *const marks[] = {".workitem.", ".mbcnt.", ".tid.", ".lane"};
    const IrOp *op = ir_op_of(instr);
    for (size_t i = 0; op->family == IR_FAMILY_THREAD && i < COUNT_OF(marks); i++)
        if (strstr(op->opcode.name, marks[i]))
            return true;
    return op->action == IR_DO_ALLOCA;
}

static bool is_copy(const Instr *instr) {
    return ir_op_of(instr) == ir_op("bitcast") || ir_op_of(instr) == ir_op("freeze");
}

static bool signature_of(const Instr *instr, IrSignature *signature) {
    const Type *overloads[IR_OVERLOADS];
    ir_op_overloads(ir_op_of(instr), ir_result_type(instr), ir_sources(instr), overloads);
    return ir_op_signature(ir_op_of(instr), overloads[0], overloads[1], signature);
}

static bool takes_variable(const Instr *instr, uint32_t operand) {
    const IrOp *op = ir_op_of(instr);
    uint32_t source = operand - instr->result_count;
    IrSignature signature;
    if (source >= ir_source_count(instr) || instr->operands[operand].kind == OPERAND_BLOCK)
        return false;
    if (op == ir_op("shufflevector") || op == ir_op("insertvalue"))
        return source < 2;
    if (op->signature)
        return signature_of(instr, &signature) && !signature.immediate_limits[source];
    if (op->action == IR_DO_ADDRESS)
        return source < 2 || instr->operands[operand].kind == OPERAND_VARIABLE;
    if (op->action == IR_DO_SWITCH || op->action == IR_DO_AGGREGATE)
        return source == 0;
    return op->action != IR_DO_OPAQUE && op->action != IR_DO_ALLOCA;
}

/* All its flags and its range, which seldom matter; then one flag at a time. */
static bool drop_modifier(Instr *instr, uint32_t nth) {
    IrFlags flags = instr->flags;
    if (nth == 0) {
        bool has_range = ir_range(instr);
        instr->operand_count -= has_range;
        instr->flags = 0;
        return flags || has_range;
    }
    for (; nth > 1; nth--)
        flags &= flags - 1;
    if (!flags || count_ones(instr->flags) == 1)
        return false;
    instr->flags &= ~(flags & -flags);
    return true;
}

static bool retype(Instr *instr, UNUSED const Arch *arch) {
    IrSignature signature;
    instr->operand_count -= ir_range(instr) != NULL;
    if (ir_op_of(instr) == ir_op("extractvalue"))
        return true;
    if (!signature_of(instr, &signature) || signature.result != ir_result_type(instr))
        return false;
    for (uint32_t i = 0; i < signature.source_count; i++)
        if (signature.sources[i] != ir_sources(instr)[i].type)
            return false;
    return true;
}

static Instr jump(Arena *arena, uint32_t target) {
    Operand block = operand_block(target);
    return instr_create(arena, &ir_op("br")->opcode, &block, 1, 0);
}

static Instr leave(Arena *arena) {
    return instr_create(arena, &ir_op("ret")->opcode, &(Operand){0}, 0, 0);
}

/* The builder appends; `placed` then moves its instruction to the cursor. */
#define BUILDER(at) (&(IrBuilder){(at)->module, (at)->function, (at)->block})

static Operand placed(Cursor *at, Operand result) {
    Block *block = cursor_block(at);
    cursor_insert(at, block->instrs.items[--block->instrs.count]);
    return result;
}

static Operand add_param(Cursor *at, const char *name, const Type *type) {
    if (type->kind == TYPE_POINTER && at->module->arch.family == ARCH_X86)
        type = type_pointer(SPACE_GENERIC);
    return ir_add_param(BUILDER(at), type, name);
}

static Operand read_axis(Cursor *at, Axis axis) {
    static const char *const names[][2] = {
        [ARCH_NVIDIA] = {"nvvm.read.ptx.sreg.tid", "nvvm.read.ptx.sreg.ctaid"},
        [ARCH_AMD] = {"amdgcn.workitem.id", "amdgcn.workgroup.id"},
    };
    const char *name = arena_printf(at->module->arena, "llvm.%s.%c",
                                    names[at->module->arch.family == ARCH_AMD][axis / AXIS_BLOCK_X],
                                    "xyz"[axis % AXIS_BLOCK_X]);
    return placed(at, ir_emit(BUILDER(at), ir_op(name), 0, type_bits(32), NULL, 0));
}

static Operand multiply_add(Cursor *at, Operand a, uint32_t factor, Operand c) {
    Operand product = placed(at, IR_APPLY(BUILDER(at), "mul", 0, a, ir_integer(32, factor)));
    return placed(at, IR_APPLY(BUILDER(at), "add", 0, product, c));
}

static Operand advance(Cursor *at, Operand pointer, Operand index, const Type *type,
                       uint32_t stride) {
    if (ir_allocation_size(at->module->arch.family, type) != stride)
        type = type_array(type_bits(8), stride);
    return placed(at, ir_gep(BUILDER(at), 0, type, pointer, &index, 1));
}

static Operand load(Cursor *at, Operand pointer, const Type *type, uint32_t align) {
    return placed(at, ir_load(BUILDER(at), 0, type, pointer, align));
}

static void store(Cursor *at, Operand pointer, Operand value, uint32_t align) {
    ir_store(BUILDER(at), 0, value, pointer, align);
    placed(at, value);
}

static Operand resize(Cursor *at, Operand value, const Type *type) {
    const char *cast = type->bits < value.type->bits ? "trunc" : "zext";
    return placed(at, ir_cast(BUILDER(at), cast, 0, value, type));
}

/* A volatile round trip through the stack. */
static Operand hide(Cursor *at, Operand value) {
    uint32_t align = ir_type_alignment(at->module->arch.family, value.type);
    Operand slot = ir_alloca(BUILDER(at), value.type, align);
    at->index += at->block == 0;
    ir_store(BUILDER(at), IR_VOLATILE, value, slot, align);
    placed(at, value);
    return placed(at, ir_load(BUILDER(at), IR_VOLATILE, value.type, slot, align));
}

const Editor ir_editor = {
    .single_assignment = true,
    .number_type = number_type,
    .depends_on_thread = depends_on_thread,
    .is_copy = is_copy,
    .takes_variable = takes_variable,
    .takes_constant = takes_variable,
    .drop_modifier = drop_modifier,
    .retype = retype,
    .name_operation = ir_name_operation,
    .name_kind = ir_name_kind,
    .jump = jump,
    .leave = leave,
    .add_param = add_param,
    .read_axis = read_axis,
    .multiply_add = multiply_add,
    .advance = advance,
    .load = load,
    .store = store,
    .resize = resize,
    .hide = hide,
};
