#include "generator/ir/reals.h"

#include <string.h>

#include "generator/ir/catalogue.h"

#define NARROW (IR_F16 | IR_BF16)
#define TO_SINGLE (NARROW | IR_F32)
#define SHAPES (IR_SCALAR | IR_VECTOR)

/* One way to write an operation. The rows' own columns narrow it further. */
typedef struct Spelling {
    RealOp op;
    const char *row;
    IrChips chips;   /* that compile it, and document its error */
    IrTypeSet types; /* of the first source */
} Spelling;

#define PLAIN(op, row)                                                                             \
    { op, row, IR_ALL_CHIPS, IR_FLOATS }
#define AMD(op, name, formats)                                                                     \
    { op, "llvm.amdgcn." name, IR_AMD, (formats) | IR_SCALAR }
#define NVVM(op, name, types)                                                                      \
    { op, "llvm.nvvm." name, IR_NVIDIA, types }
#define SINGLE(op, name) NVVM(op, name, IR_F32 | IR_SCALAR)
#define BOTH_MODES(op, name) SINGLE(op, name ".approx.f"), SINGLE(op, name ".approx.ftz.f")
#define LIBRARY(op, row)                                                                           \
    {op, row, IR_X86, IR_FLOATS}, {                                                                \
        op, row, IR_AMD, TO_SINGLE | SHAPES                                                        \
    }

/* clang-format off */
static const Spelling spellings[] = {
    PLAIN(REAL_ADD, "fadd"), PLAIN(REAL_SUB, "fsub"), PLAIN(REAL_MUL, "fmul"),
    PLAIN(REAL_MULTIPLY_ADD, "llvm.fmuladd"), PLAIN(REAL_MULTIPLY_ADD, "llvm.fma"),
    PLAIN(REAL_DIVIDE, "fdiv"), PLAIN(REAL_RECIPROCAL, "fdiv"),
    PLAIN(REAL_SQRT, "llvm.sqrt"), PLAIN(REAL_RSQRT, "llvm.sqrt"),
    PLAIN(REAL_NEGATE, "fneg"), PLAIN(REAL_ABS, "llvm.fabs"),
    PLAIN(REAL_MIN, "llvm.minnum"), PLAIN(REAL_MIN, "llvm.minimum"),
    PLAIN(REAL_MAX, "llvm.maxnum"), PLAIN(REAL_MAX, "llvm.maximum"),

    LIBRARY(REAL_EXP, "llvm.exp"), LIBRARY(REAL_EXP2, "llvm.exp2"), LIBRARY(REAL_EXP10, "llvm.exp10"),
    LIBRARY(REAL_LOG, "llvm.log"), LIBRARY(REAL_LOG2, "llvm.log2"), LIBRARY(REAL_LOG10, "llvm.log10"),
    {REAL_SIN, "llvm.sin", IR_X86, IR_FLOATS}, {REAL_COS, "llvm.cos", IR_X86, IR_FLOATS},

    AMD(REAL_RECIPROCAL, "rcp", IR_F16 | IR_F32 | IR_F64), AMD(REAL_RSQRT, "rsq", IR_F16 | IR_F32 | IR_F64),
    AMD(REAL_SQRT, "sqrt", IR_F16 | IR_F32 | IR_F64),
    AMD(REAL_EXP2, "exp2", IR_F16 | IR_F32), AMD(REAL_LOG2, "log", IR_F16 | IR_F32),
    AMD(REAL_PACK, "cvt.pkrtz", IR_F32),
    AMD(REAL_TO_MINIFLOATS, "cvt.pk.fp8.f32", IR_F32), AMD(REAL_TO_MINIFLOATS, "cvt.pk.bf8.f32", IR_F32),
    AMD(REAL_TO_MINIFLOATS, "cvt.scalef32.pk.fp4.f32", IR_F32),

    /* NVPTX has no code for llvm.sin and llvm.cos once opt has dropped their afn. */
    {REAL_EXP2, "llvm.exp2", IR_NVIDIA, IR_F16 | IR_F32 | SHAPES},
    BOTH_MODES(REAL_DIVIDE, "div"), BOTH_MODES(REAL_SQRT, "sqrt"), BOTH_MODES(REAL_RSQRT, "rsqrt"),
    BOTH_MODES(REAL_LOG2, "lg2"), BOTH_MODES(REAL_SIN, "sin"), BOTH_MODES(REAL_COS, "cos"),
    SINGLE(REAL_DIVIDE, "div.full"), SINGLE(REAL_DIVIDE, "div.full.ftz"),
    SINGLE(REAL_RECIPROCAL, "rcp.approx.ftz.f"),
    SINGLE(REAL_EXP2, "ex2.approx"), SINGLE(REAL_EXP2, "ex2.approx.ftz"),
    NVVM(REAL_EXP2, "ex2.approx", IR_F16 | SHAPES),
    SINGLE(REAL_PACK, "ff2f16x2.rn"), SINGLE(REAL_PACK, "ff2bf16x2.rz"),
    SINGLE(REAL_TO_MINIFLOATS, "ff.to.e4m3x2.rn"), SINGLE(REAL_TO_MINIFLOATS, "ff.to.e5m2x2.rn"),
    SINGLE(REAL_TO_MINIFLOATS, "ff.to.e2m1x2.rn.satfinite"),
};
/* clang-format on */

static bool is_for(const Spelling *spelling, ArchFamily family) {
    static const IrChips chips[] = {
        [ARCH_NVIDIA] = IR_NVIDIA, [ARCH_AMD] = IR_AMD, [ARCH_X86] = IR_X86};
    return spelling->chips & chips[family];
}

bool ir_is_in_formulas(const IrOp *row, const Arch *arch) {
    for (const Spelling *each = spellings; each < spellings + COUNT_OF(spellings); each++)
        if (is_for(each, arch->family) && string_equal(each->row, row->opcode.name))
            return true;
    return false;
}

/* LLVM folds these without flushing, so either result is right. */
static bool may_flush(const Spelling *spelling) {
    return strstr(spelling->row, ".ftz") || strstr(spelling->row, ".amdgcn.");
}

static bool serves(const Generator *gen, const Spelling *spelling, const RealStep *step,
                   IrSignature *signature) {
    const Type *source = step->sources->type;
    if (spelling->op != step->op || !is_for(spelling, ir_target(gen)) ||
        !ir_type_in(source, spelling->types) ||
        (step->scale == REAL_SCALE_EXTREME && may_flush(spelling)))
        return false;
    const IrOp *row = ir_op(spelling->row);
    return ir_has_row(gen, row) &&
           ir_row_signature(gen, row, row->types ? source : NULL, NULL, signature) &&
           (signature->result == step->result || step->op == REAL_TO_MINIFLOATS);
}

/* Without `random`, the first that serves. */
static const Spelling *find_spelling(const Generator *gen, Random *random, const RealStep *step,
                                     IrSignature *signature) {
    const Spelling *found = NULL;
    uint32_t count = 0;
    for (const Spelling *each = spellings; each < spellings + COUNT_OF(spellings); each++) {
        IrSignature own;
        if (serves(gen, each, step, &own) &&
            (!count++ || (random && !random_below(random, count)))) {
            found = each;
            *signature = own;
        }
    }
    return found;
}

bool ir_has_real(const Generator *gen, RealOp op, const Type *result, const Type *source) {
    IrSignature signature;
    if (op == REAL_CONVERT || op == REAL_PACK)
        return type_scalar(result) == source || ir_element_bits(result) != ir_element_bits(source);
    if (op == REAL_TO_INTEGER)
        return source->kind == TYPE_FLOAT;
    return op == REAL_SELECT ||
           find_spelling(gen, NULL, &(RealStep){op, result, {{.type = source}}}, &signature);
}

/* Most rewrites need a flag on several instructions, so neighbours tend to share theirs. */
static IrFlags draw_fast_math(Generator *gen) {
    static const IrFlags usual[] = {IR_CONTRACT, IR_CONTRACT | IR_AFN,
                                    IR_CONTRACT | IR_AFN | IR_ARCP, IR_FAST_MATH};
    IrFlags *flags = &ir_state(gen)->fast_math;
    if (!*flags || chance(gen, gen_policy.ir.other_fast_math))
        *flags = chance(gen, 60) ? RANDOM_PICK(gen->random, usual)
                                 : random_next(gen->random) & IR_FAST_MATH;
    return *flags;
}

/* Those that the step's scale rules out, and those that let a backend round twice, or use estimates
 * whose errors nothing states. */
static IrFlags barred_flags(const Generator *gen, const RealStep *step) {
    RealOp op = step->op;
    bool is_root = op == REAL_SQRT || op == REAL_RSQRT;
    bool is_quotient = op == REAL_DIVIDE || op == REAL_RECIPROCAL || op == REAL_RSQRT;
    IrFlags barred = step->scale == REAL_SCALE_EXTREME ? IR_FAST_MATH : 0;
    if (step->scale == REAL_SCALE_FINITE)
        barred = IR_REASSOC | (is_quotient ? IR_ARCP | IR_AFN | IR_CONTRACT : 0);
    if (ir_target(gen) == ARCH_X86)
        barred |= (is_root ? IR_AFN | IR_REASSOC : 0) | (is_quotient ? IR_NINF : 0);
    if (ir_element_bits(step->sources->type) == 64)
        barred |= IR_AFN | (is_root ? IR_REASSOC | IR_CONTRACT : 0);
    return barred;
}

static Operand convert(Generator *gen, IrFlags flags, Operand value, const Type *to) {
    if (value.type == to)
        return value;
    if (!ir_has_cast_flags(gen))
        flags = 0;
    return ir_cast(ir_next(gen), to->bits < value.type->bits ? "fptrunc" : "fpext", flags, value,
                   to);
}

static Operand pack(Generator *gen, IrFlags flags, const Type *type, const Operand *sources) {
    Operand pair = ir_poison(type);
    for (uint32_t i = 0; i < 2; i++) {
        Operand element = convert(gen, flags, sources[i], type->element);
        pair = IR_APPLY(ir_next(gen), "insertelement", 0, pair, element, ir_integer(32, i));
    }
    return pair;
}

static Operand to_integer(Generator *gen, Operand value, const Type *type) {
    static const char *const roundings[] = {"llvm.rint", "llvm.roundeven", "llvm.floor",
                                            "llvm.ceil"};
    if (gen->for_nvvm)
        return ir_cast(ir_next(gen), "fptosi", 0, value, type);
    if (chance(gen, 60))
        value = IR_APPLY(ir_next(gen), RANDOM_PICK(gen->random, roundings), 0, value);
    return ir_cast(ir_next(gen), chance(gen, 70) ? "fptosi" : "llvm.fptosi.sat", 0, value, type);
}

static Operand shuffle(Generator *gen, Operand bits) {
    enum { SWIZZLE_XOR_SHIFT = 10, LAST_LANE = 31 };
    uint32_t distance = 1U << random_below(gen->random, 5);
    current_function(gen)->flags |= IR_CONVERGENT;
    if (ir_target(gen) == ARCH_AMD)
        return IR_APPLY(ir_next(gen), "llvm.amdgcn.ds.swizzle", 0, bits,
                        ir_integer(32, distance << SWIZZLE_XOR_SHIFT | LAST_LANE));
    const IrOp *op =
        ir_row_or(gen, "llvm.nvvm.shfl.sync.bfly.i32", "llvm.nvvm.shfl.sync.bfly.i32p");
    Operand moved = IR_APPLY(ir_next(gen), op->opcode.name, 0, ir_integer(32, UINT32_MAX), bits,
                             ir_integer(32, distance), ir_integer(32, LAST_LANE));
    return moved.type->kind == TYPE_STRUCT ? ir_extract_value(ir_next(gen), moved, 0) : moved;
}

static Operand divide_one_by(Generator *gen, IrFlags flags, Operand divisor) {
    return IR_APPLY(ir_next(gen), "fdiv", flags, ir_real(gen, divisor.type, 1), divisor);
}

/* The sources that a conversion has besides its numbers: a scale of 1, and zeros. */
static Operand apply(Generator *gen, const IrOp *row, IrFlags flags, const IrSignature *signature,
                     const Operand *numbers) {
    Operand sources[IR_MAX_SOURCES];
    for (uint32_t i = 0, taken = 0; i < signature->source_count; i++) {
        const Type *type = signature->sources[i];
        if (!ir_is_float(type))
            sources[i] = ir_number(gen, type, 0);
        else
            sources[i] =
                numbers[taken].kind != OPERAND_NONE ? numbers[taken++] : ir_real(gen, type, 1);
    }
    return ir_emit(ir_next(gen), row, flags & row->flags, signature->result, sources,
                   signature->source_count);
}

static Operand compute(Generator *gen, const RealStep *step) {
    RealOp op = step->op;
    const Type *result = step->result;
    const Operand *sources = step->sources;
    IrFlags flags = draw_fast_math(gen) & ~barred_flags(gen, step);
    if ((op == REAL_MIN || op == REAL_MAX) && type_scalar(result) == type_float(FLOAT_BF16) &&
        !may_generate(gen, CONSTRUCT_BF16_EXTREME_WITH_NNAN))
        flags &= ~IR_NNAN;
    IrSignature signature;
    const Spelling *spelling = find_spelling(gen, gen->random, step, &signature);
    if (op == REAL_CONVERT)
        return convert(gen, flags, sources[0], result);
    if (op == REAL_PACK && (!spelling || chance(gen, 50)))
        return pack(gen, flags, result, sources);
    const IrOp *row = ir_op(spelling->row);
    if (op == REAL_RECIPROCAL && !ir_op_is_intrinsic(row))
        return divide_one_by(gen, flags, sources[0]);
    Operand value = apply(gen, row, flags, &signature, sources);
    if (op == REAL_RSQRT && row == ir_op("llvm.sqrt"))
        return divide_one_by(gen, flags, value);
    return value.type == result ? value : ir_cast(ir_next(gen), "zext", 0, value, result);
}

Operand ir_real_operation(Generator *gen, const RealStep *step) {
    const Type *result = step->result;
    const Operand *sources = step->sources;
    switch (step->op) {
    case REAL_FROM_BITS:
    case REAL_TO_BITS: return ir_cast(ir_next(gen), "bitcast", 0, sources[0], result);
    case REAL_ELEMENT:
        return IR_APPLY(ir_next(gen), "extractelement", 0, sources[0],
                        ir_integer(32, chance(gen, 50)));
    case REAL_SELECT:
        return IR_APPLY(ir_next(gen), "select", 0, sources[2], sources[0], sources[1]);
    case REAL_SHUFFLE: return shuffle(gen, sources[0]);
    case REAL_TO_INTEGER: return to_integer(gen, sources[0], result);
    default: return compute(gen, step);
    }
}
