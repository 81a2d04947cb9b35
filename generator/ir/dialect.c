/* The IR dialect: its functions and control flow, and the table that joins its parts. */
#include "generator/ir/atomics.h"
#include "generator/ir/catalogue.h"
#include "generator/ir/compute.h"
#include "generator/ir/memory.h"
#include "generator/ir/reals.h"
#include "generator/ir/slots.h"
#include "generator/ir/warp.h"

enum { THREAD_INDEX_BITS = 10 };

#define NEEDS_THREADS                                                                              \
    (FEATURES_LOCKSTEP | FEATURE_BIT(FEATURE_SHARED_MEMORY) | FEATURE_BIT(FEATURE_BLOCKS) |        \
     FEATURE_BIT(FEATURE_PARTIAL_WARPS) | FEATURE_BIT(FEATURE_REGISTER_LIMIT))

static FeatureSet features(const Arch *arch) {
    static const struct {
        const char *row;
        Feature feature;
    } sample_rows[] = {
        {"llvm.amdgcn.mfma.f32.16x16x4f32", FEATURE_MATRIX},
        {"llvm.amdgcn.cvt.f32.fp8", FEATURE_MINIFLOATS},
        {"llvm.nvvm.f2tf32.rna", FEATURE_MINIFLOATS},
    };
    FeatureSet set =
        FEATURES_ALL & ~(FEATURE_BIT(FEATURE_VIDEO) | FEATURE_BIT(FEATURE_PREDICATION) |
                         FEATURE_BIT(FEATURE_MATRIX) | FEATURE_BIT(FEATURE_MINIFLOATS) |
                         FEATURE_BIT(FEATURE_CONSTANTS));
    for (uint32_t i = 0; i < COUNT_OF(sample_rows); i++)
        if (ir_op_available(ir_op(sample_rows[i].row), arch, 0))
            set |= FEATURE_BIT(sample_rows[i].feature);
    return arch->family == ARCH_X86 ? set & ~(NEEDS_THREADS | FEATURE_BIT(FEATURE_INTRINSICS))
                                    : set;
}

static void begin_module(Generator *gen) {
    gen->state = ARENA_NEW(gen->scratch, IrState);
}

static Param *add_param(Generator *gen, const Type *type) {
    ir_add_param(ir_here(gen), type, NULL);
    const ParamList *params = &current_function(gen)->params;
    return &params->items[params->count - 1];
}

/* As clang passes it, or on a GPU also as a value. */
static void add_struct_param(Generator *gen, const Type *type) {
    if (ir_target(gen) != ARCH_X86 && chance(gen, 30)) {
        add_param(gen, type);
        return;
    }
    bool by_reference = ir_target(gen) == ARCH_AMD;
    Param *param = add_param(gen, type_pointer(by_reference ? SPACE_CONSTANT : SPACE_GENERIC));
    param->pointee = type;
    param->flags = by_reference ? IR_BYREF : IR_BYVAL;
    param->align = ir_type_alignment(ir_target(gen), type);
}

static void begin_function(Generator *gen, const FunctionSignature *signature) {
    static const IrFlags helper_flags[] = {0, IR_NOINLINE, IR_NOINLINE, IR_NOINLINE | IR_FASTCC};
    Function *function = current_function(gen);
    ir_state(gen)->known.count = 0;
    ir_slots_begin(gen);
    function->flags =
        IR_NOUNWIND | (chance(gen, gen_policy.ir.optimised_for_size) ? IR_OPTSIZE : 0);
    if (gen->for_source && !chance(gen, gen_policy.ir_records.hip_classes))
        function->flags &= ~IR_NOUNWIND;
    if (signature->result) {
        function->flags |= IR_INTERNAL | RANDOM_PICK(gen->random, helper_flags);
        LIST_PUSH(gen->arena, &function->results, (Param){.value = {.type = signature->result}});
    }
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const Type *type = signature->params[i];
        /* The kernel's first buffer is input, which nothing writes. */
        IrFlags promises = IR_NOUNDEF | (i == 0 && function->is_kernel ? IR_NOALIAS : 0);
        if (type->kind == TYPE_STRUCT)
            add_struct_param(gen, type);
        else
            add_param(gen, type)->flags = ir_wants_promise(gen) ? promises : 0;
    }
}

static Operand parameter(Generator *gen, uint32_t index, uint32_t field, const Type *type) {
    Param param = current_function(gen)->params.items[index];
    if (field == NO_INDEX)
        return param.value;
    if (!param.pointee)
        return ir_extract_value(ir_next(gen), param.value, field);
    Operand path[] = {ir_integer(32, 0), ir_integer(32, field)};
    Operand pointer = ir_gep(ir_next(gen), IR_INBOUNDS, param.pointee, param.value, path, 2);
    return ir_load(ir_next(gen), 0, type, pointer, ir_type_alignment(ir_target(gen), type));
}

static Operand thread_index(Generator *gen, ThreadIndex which) {
    static const char *const names[][THREAD_BLOCK_X + 1] = {
        [ARCH_AMD] = {"llvm.amdgcn.workitem.id.x", "llvm.amdgcn.workitem.id.y",
                      "llvm.amdgcn.workgroup.id.x"},
        [ARCH_NVIDIA] = {"llvm.nvvm.read.ptx.sreg.tid.x", "llvm.nvvm.read.ptx.sreg.tid.y",
                         "llvm.nvvm.read.ptx.sreg.ctaid.x"},
    };
    Operand index =
        ir_emit(ir_next(gen), ir_op(names[ir_target(gen)][which]), 0, type_bits(32), NULL, 0);
    if (which == THREAD_BLOCK_X)
        return index;
    ir_known_bits_edit(gen, index)->zeros = UINT32_MAX << THREAD_INDEX_BITS;
    if (ir_wants_promise(gen))
        ir_promise_range(ir_here(gen), 0, 1U << THREAD_INDEX_BITS);
    return index;
}

static Operand call(Generator *gen, uint32_t function, const FunctionSignature *signature,
                    const Operand *arguments) {
    return ir_call(ir_next(gen), function, arguments, signature->param_count);
}

static void jump(Generator *gen, uint32_t target) {
    ir_jump(ir_next(gen), target);
}

static void branch(Generator *gen, Operand condition, UNUSED bool uniform, uint32_t if_true,
                   uint32_t if_false) {
    ir_branch(ir_next(gen), condition, if_true, if_false);
}

/* Dense cases become a table or bit tests, and sparse ones a tree of comparisons. */
static void jump_table(Generator *gen, Operand index, const uint32_t *targets, uint32_t count) {
    Uint128 *cases = ARENA_ARRAY(gen->scratch, Uint128, count);
    uint32_t stride = chance(gen, 75) ? 1 : random_between(gen->random, 2, 100);
    uint64_t base = chance(gen, 70) ? 0 : edge_integer(gen, 32);
    if (stride > 1)
        index = ir_make_with(gen, "mul", index, stride);
    if (base)
        index = ir_make_with(gen, "add", index, base);
    for (uint32_t i = 0; i < count; i++)
        cases[i] = base + (uint64_t)i * stride;
    ir_switch(ir_next(gen), index, targets[count - 1], cases, targets, count - 1);
}

static void leave(Generator *gen, Operand result) {
    ir_return(ir_next(gen), result.kind == OPERAND_NONE ? NULL : &result);
}

static Operand binary(Generator *gen, IntegerOp op, Operand a, Operand b) {
    static const char *const names[] = {
        [INTEGER_ADD] = "add",          [INTEGER_SUB] = "sub",
        [INTEGER_AND] = "and",          [INTEGER_OR] = "or",
        [INTEGER_XOR] = "xor",          [INTEGER_SHIFT_LEFT] = "shl",
        [INTEGER_SHIFT_RIGHT] = "lshr",
    };
    return IR_MAKE(gen, names[op], a, b);
}

static Operand multiply_add(Generator *gen, Operand a, Operand b, Operand c) {
    return IR_MAKE(gen, "add", IR_MAKE(gen, "mul", a, b), c);
}

static Operand compare(Generator *gen, Relation relation, Operand a, Operand b) {
    static const char *const names[RELATION_COUNT] = {
        [RELATION_EQUAL] = "icmp eq",  [RELATION_NOT_EQUAL] = "icmp ne",
        [RELATION_BELOW] = "icmp ult", [RELATION_NOT_BELOW] = "icmp uge",
        [RELATION_LESS] = "icmp slt",  [RELATION_NOT_LESS] = "icmp sge",
    };
    return IR_MAKE(gen, names[relation], a, b);
}

static Operand resize(Generator *gen, Operand value, uint32_t bits, bool is_signed) {
    return ir_convert(gen, value, type_bits(bits), is_signed);
}

const Dialect ir_dialect = {
    .language = &ir_language,
    .features = features,
    .features_with = ir_features_with,
    .begin_module = begin_module,
    .begin_function = begin_function,
    .end_function = ir_slots_finish,
    .parameter = parameter,
    .thread_index = thread_index,
    .call = call,
    .add_slot = ir_slot_add,
    .read_slot = ir_slot_read,
    .write_slot = ir_slot_write,
    .jump = jump,
    .branch = branch,
    .jump_table = jump_table,
    .leave = leave,
    .binary = binary,
    .multiply_add = multiply_add,
    .compare = compare,
    .resize = resize,
    .digest = ir_digest,
    .declare = ir_declare_array,
    .advance = ir_advance,
    .load = ir_load_integer,
    .store = ir_store_integer,
    .load_any = ir_load_any,
    .store_any = ir_store_any,
    .has_atomic = ir_has_atomic,
    .atomic = ir_atomic,
    .whole_float = ir_whole_float,
    .has_real = ir_has_real,
    .real = ir_real_operation,
    .compute = ir_compute_step,
    .barrier = ir_barrier,
    .cooperate = ir_cooperate,
};
