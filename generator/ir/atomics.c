#include "generator/ir/atomics.h"

#include "generator/ir/memory.h"
#include "generator/ir/values.h"
#include "generator/storage.h"

enum { HOPPER = 90 };

static const char *const rows[ATOMIC_OP_COUNT] = {
    [ATOMIC_ADD] = "atomicrmw add",
    [ATOMIC_SUB] = "atomicrmw sub",
    [ATOMIC_AND] = "atomicrmw and",
    [ATOMIC_OR] = "atomicrmw or",
    [ATOMIC_XOR] = "atomicrmw xor",
    [ATOMIC_SIGNED_MIN] = "atomicrmw min",
    [ATOMIC_SIGNED_MAX] = "atomicrmw max",
    [ATOMIC_UNSIGNED_MIN] = "atomicrmw umin",
    [ATOMIC_UNSIGNED_MAX] = "atomicrmw umax",
    [ATOMIC_INCREMENT] = "atomicrmw uinc_wrap",
    [ATOMIC_DECREMENT] = "atomicrmw udec_wrap",
    [ATOMIC_SUB_SATURATING] = "atomicrmw usub_sat",
    [ATOMIC_FLOAT_ADD] = "atomicrmw fadd",
    [ATOMIC_FLOAT_SUB] = "atomicrmw fsub",
    [ATOMIC_FLOAT_MIN] = "atomicrmw fmin",
    [ATOMIC_FLOAT_MAX] = "atomicrmw fmax",
    [ATOMIC_EXCHANGE] = "atomicrmw xchg",
    [ATOMIC_COMPARE_EXCHANGE] = "cmpxchg",
    [ATOMIC_NAND] = "atomicrmw nand",
    [ATOMIC_SUB_IF_ENOUGH] = "atomicrmw usub_cond",
    [ATOMIC_LOAD] = "load",
    [ATOMIC_STORE] = "store",
};

static uint32_t widest_atomic(const Generator *gen) {
    const Arch *arch = &gen->module->arch;
    bool has_128 = arch->family == ARCH_X86 ? arch->number != 1
                                            : arch->family == ARCH_NVIDIA && arch->number >= HOPPER;
    return has_128 && !gen->for_source && !is_left_out(gen, CONSTRUCT_128_BIT_ATOMIC) ? 128 : 64;
}

bool ir_has_atomic(const Generator *gen, AtomicOp op, const Type *type, UNUSED Space space) {
    const IrOp *row = ir_op(rows[op]);
    if (gen->for_nvvm && (row->family != IR_FAMILY_ATOMIC || !nvvm_supports_row(row, type, NULL)))
        return false;
    return ir_has_row(gen, row) && type->bits <= widest_atomic(gen) &&
           ir_has_spelling(gen, row, NULL, type);
}

static bool has_orderings(const Generator *gen) {
    return !gen->for_nvvm && !is_left_out(gen, CONSTRUCT_ORDERING_OR_SCOPE);
}

static Ordering draw_ordering(Generator *gen, AtomicOp op) {
    static const Ordering loads[] = {ORDER_UNORDERED, ORDER_ACQUIRE, ORDER_SEQ_CST};
    static const Ordering stores[] = {ORDER_UNORDERED, ORDER_RELEASE, ORDER_SEQ_CST};
    static const Ordering updates[] = {ORDER_ACQUIRE, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST};
    if (!has_orderings(gen) || chance(gen, gen_policy.ir_memory.relaxed))
        return ORDER_RELAXED;
    if (op == ATOMIC_LOAD)
        return RANDOM_PICK(gen->random, loads);
    if (op == ATOMIC_STORE)
        return RANDOM_PICK(gen->random, stores);
    if (op != ATOMIC_COMPARE_EXCHANGE && !may_generate(gen, CONSTRUCT_ORDERED_RMW))
        return ORDER_RELAXED;
    return RANDOM_PICK(gen->random, updates);
}

static Scope draw_scope(Generator *gen, Sharing sharing) {
    static const Scope scopes[] = {SCOPE_SYSTEM, SCOPE_DEVICE, SCOPE_DEVICE,
                                   SCOPE_BLOCK,  SCOPE_WARP,   SCOPE_THREAD};
    static const uint32_t enough[] = {
        [SHARING_GRID] = 3, [SHARING_BLOCK] = 4, [SHARING_THREAD] = 6};
    if (ir_target(gen) == ARCH_X86)
        return SCOPE_SYSTEM;
    if (ir_target(gen) == ARCH_NVIDIA)
        sharing = has_orderings(gen) ? MAX_OF(sharing, SHARING_BLOCK) : SHARING_GRID;
    return scopes[random_below(gen->random, enough[sharing])];
}

/* Every buffer is ordinary device memory, and no float operand or sum is subnormal. */
static IrFlags draw_promises(Generator *gen, const IrOp *op) {
    IrFlags flags = chance(gen, 3) ? IR_VOLATILE : 0;
    if (ir_target(gen) == ARCH_AMD && chance(gen, 60))
        flags |= IR_NO_FINE_GRAINED_MEMORY | IR_NO_REMOTE_MEMORY | IR_IGNORE_DENORMAL_MODE;
    if (ir_target(gen) == ARCH_AMD && chance(gen, 15))
        flags |= IR_ONE_ADDRESS_SPACE;
    return flags & op->flags;
}

static const IrOp *draw_row(Generator *gen, AtomicOp op) {
    const IrOp *row = ir_op(rows[op]);
    if ((op != ATOMIC_FLOAT_MIN && op != ATOMIC_FLOAT_MAX) || chance(gen, 70))
        return row;
    const IrOp *twin = ir_op(op == ATOMIC_FLOAT_MIN ? "atomicrmw fminimum" : "atomicrmw fmaximum");
    return ir_has_row(gen, twin) ? twin : row;
}

static Operand compare_and_swap(Generator *gen, const AtomicAccess *atomic, Operand pointer,
                                IrFlags flags, Scope scope) {
    Ordering success = draw_ordering(gen, atomic->op);
    Ordering failure = draw_ordering(gen, ATOMIC_LOAD);
    Operand pair = ir_compare_swap(ir_next(gen), flags, pointer, atomic->expected, atomic->value,
                                   success, MAX_OF(failure, ORDER_RELAXED), scope);
    if (!atomic->wants_old)
        return (Operand){0};
    Operand old = ir_extract_value(ir_next(gen), pair, 0);
    if (chance(gen, 60))
        return old;
    /* The same value, by way of the flag. */
    Operand swapped = ir_extract_value(ir_next(gen), pair, 1);
    return IR_MAKE(gen, "select", swapped, atomic->expected, old);
}

Operand ir_atomic(Generator *gen, const AtomicAccess *atomic) {
    AtomicOp op = atomic->op;
    const IrOp *row = draw_row(gen, op);
    Scope scope = draw_scope(gen, atomic->sharing);
    IrFlags flags = draw_promises(gen, row);
    Operand pointer = ir_address_of(gen, &atomic->ref), old = {0};
    if (has_orderings(gen) && chance(gen, gen_policy.ir_memory.fence_first))
        ir_fence(ir_next(gen), random_between(gen->random, ORDER_ACQUIRE, ORDER_SEQ_CST), scope);
    if (op == ATOMIC_COMPARE_EXCHANGE)
        return compare_and_swap(gen, atomic, pointer, flags, scope);
    /* An operation that only moves bits may as well move them as a float. */
    bool moves = op == ATOMIC_LOAD || op == ATOMIC_STORE || op == ATOMIC_EXCHANGE;
    const Type *type =
        moves && !gen->for_nvvm ? ir_draw_type_like(gen, atomic->type) : atomic->type;
    Operand value = op == ATOMIC_LOAD ? old : ir_reinterpret(gen, atomic->value, type);
    Ordering ordering = draw_ordering(gen, op);
    if (op == ATOMIC_LOAD)
        old = ir_load(ir_next(gen), flags, type, pointer, atomic->ref.align);
    else if (op == ATOMIC_STORE)
        ir_store(ir_next(gen), flags, value, pointer, atomic->ref.align);
    else
        old = ir_atomic_update(ir_next(gen), row, flags, pointer, value, ordering, scope);
    ir_make_atomic(ir_here(gen), ordering, scope);
    if (!atomic->wants_old)
        return (Operand){0};
    ir_known_bits_edit(gen, old)->nan_specified = true;
    return ir_reinterpret(gen, old, atomic->type);
}

Operand ir_whole_float(Generator *gen, const Type *type, Operand whole) {
    static const int32_t zeros[IR_MOST_LANES];
    Operand real = ir_convert(gen, whole, type_scalar(type), chance(gen, 50));
    if (type->kind != TYPE_VECTOR)
        return real;
    Operand first = IR_MAKE(gen, "insertelement", ir_poison(type), real, ir_integer(32, 0));
    return ir_make_shuffle(gen, first, ir_poison(type), zeros, type->count);
}

void ir_maybe_make_atomic(Generator *gen, const AccessSite *ref, const Type *type, bool is_store) {
    bool is_native = ir_target(gen) == ARCH_X86;
    Feature feature =
        is_native && has_feature(gen, FEATURE_ATOMICS) ? FEATURE_ATOMICS : FEATURE_PRIVATE_ATOMICS;
    if (gen->for_nvvm || !has_feature(gen, feature) || ref->space != SPACE_GLOBAL ||
        type->kind == TYPE_VECTOR || type->bits != 8 * ref->align ||
        type->bits > widest_atomic(gen) ||
        !chance(gen, is_native ? gen_policy.ir_memory.made_atomic_on_x86
                               : gen_policy.ir_memory.made_atomic))
        return;
    if (ref->immutable && !may_generate(gen, CONSTRUCT_ATOMIC_LOAD_OF_INPUT))
        return;
    note_feature(gen, feature);
    Ordering ordering = draw_ordering(gen, is_store ? ATOMIC_STORE : ATOMIC_LOAD);
    ir_make_atomic(ir_here(gen), ordering, draw_scope(gen, SHARING_THREAD));
}

bool ir_maybe_store_atomically(Generator *gen, Operand value) {
    uint32_t bits = value.type->bits;
    AccessSite ref;
    if (ir_target(gen) != ARCH_X86 || !has_feature(gen, FEATURE_ATOMICS) || bits < 8 ||
        bits & (bits - 1) || bits > widest_atomic(gen) ||
        !chance(gen, gen_policy.ir_memory.result_stored_atomically) ||
        !storage_result_ref(gen, bits / 8, &ref))
        return false;
    note_feature(gen, FEATURE_ATOMICS);
    value = ir_reinterpret(gen, value, type_bits(bits));
    ir_atomic(gen, &(AtomicAccess){ATOMIC_STORE, value.type, ref, SHARING_THREAD, value});
    return true;
}
