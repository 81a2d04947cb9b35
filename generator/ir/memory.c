#include "generator/ir/memory.h"

#include <string.h>

#include "generator/ir/atomics.h"
#include "generator/ir/values.h"

enum { ARRAY_ALIGNMENT = 16, WIDEST_ACCESS = 16 };

static Operand element_address(Generator *gen, const Type *element, Operand pointer,
                               Operand index) {
    IrFlags flags = ir_wants_promise(gen) ? IR_INBOUNDS | (chance(gen, 50) ? IR_NUW : 0) : 0;
    return ir_gep(ir_next(gen), flags, element, pointer, &index, 1);
}

Operand ir_address_of(Generator *gen, const AccessSite *ref) {
    Operand pointer = ref->pointer;
    if (ref->offset)
        pointer = element_address(gen, type_bits(8), pointer, ir_integer(32, ref->offset));
    const Type *generic = type_pointer(SPACE_GENERIC);
    if (ir_target(gen) != ARCH_X86 && pointer.type != generic && ref->space != SPACE_CONSTANT &&
        chance(gen, gen_policy.ir_memory.generic_address))
        pointer = ir_cast(ir_next(gen), "addrspacecast", 0, pointer, generic);
    return pointer;
}

Operand ir_declare_array(Generator *gen, Space space, uint32_t size, const uint8_t *bytes) {
    uint32_t width = 1U << random_below(gen->random, 4);
    const Type *type = type_array(type_bits(8 * width), size / width);
    if (space == SPACE_LOCAL)
        return ir_alloca(ir_next(gen), type, ARRAY_ALIGNMENT);
    const char *name =
        arena_printf(gen->arena, "%s%u", space_name(space), gen->module->symbols.count);
    Operand unset = {.kind = gen->for_nvvm ? OPERAND_UNDEF : OPERAND_POISON, .type = type};
    if (!bytes)
        return ir_add_global(gen->module, name, space, unset, ARRAY_ALIGNMENT, 0);
    Uint128 *elements = ARENA_ARRAY(gen->scratch, Uint128, type->count);
    for (size_t i = 0; i < type->count; i++)
        memcpy(&elements[i], bytes + i * width, width);
    return ir_add_global(gen->module, name, space, ir_elements(gen->arena, type, elements),
                         ARRAY_ALIGNMENT, IR_CONSTANT);
}

Operand ir_advance(Generator *gen, Operand pointer, UNUSED Space space, Operand index,
                   uint32_t stride) {
    if (chance(gen, 20))
        index = ir_convert(gen, index, type_bits(64), chance(gen, 50));
    const Type *element = stride <= 8 ? type_bits(8 * stride) : type_array(type_bits(8), stride);
    return element_address(gen, element, pointer, index);
}

static IrFlags draw_hints(Generator *gen) {
    if (!chance(gen, gen_policy.ir_memory.hint))
        return 0;
    uint32_t rate = workarounds_rate(gen->workarounds, CONSTRUCT_NONTEMPORAL_ACCESS,
                                     gen_policy.ir_memory.nontemporal);
    return chance(gen, rate) ? IR_NONTEMPORAL : IR_VOLATILE;
}

static Operand load(Generator *gen, const AccessSite *ref, const Type *type) {
    Operand pointer = ir_address_of(gen, ref);
    IrFlags flags = draw_hints(gen);
    if (ref->immutable && !flags && chance(gen, gen_policy.ir_memory.invariant) &&
        ir_wants_promise(gen))
        flags = IR_INVARIANT | IR_NOUNDEF;
    Operand value = ir_load(ir_next(gen), flags, type, pointer, ref->align);
    if (!flags)
        ir_maybe_make_atomic(gen, ref, type, false);
    ir_known_bits_edit(gen, value)->nan_specified = true;
    return value;
}

static void store(Generator *gen, const AccessSite *ref, Operand value) {
    Operand pointer = ir_address_of(gen, ref);
    IrFlags flags = draw_hints(gen);
    ir_store(ir_next(gen), flags, value, pointer, ref->align);
    if (!flags)
        ir_maybe_make_atomic(gen, ref, value.type, true);
}

Operand ir_load_input(Generator *gen, const Type *type) {
    /* No launch has a buffer of tf32, so that asks for the integers. */
    FloatFormat format = ir_is_float(type) ? type_scalar(type)->format : FLOAT_TF32;
    uint32_t size = 1;
    while (8 * size < type->bits)
        size *= 2;
    AccessSite ref;
    if (ir_element_bits(type) % 8 || size > WIDEST_ACCESS || !float_input(gen, format, size, &ref))
        return (Operand){0};
    return load(gen, &ref, type);
}

Operand ir_load_integer(Generator *gen, const AccessSite *ref) {
    return load(gen, ref, type_bits(8 * ref->size));
}

void ir_store_integer(Generator *gen, const AccessSite *ref, Operand value) {
    store(gen, ref, value);
}

/* Three quarters of the bytes make an i24, a <3 x i16> or the like. */
static const Type *draw_type_in(Generator *gen, uint32_t size) {
    if (size >= 4 && has_feature(gen, FEATURE_ODD_WIDTHS) &&
        chance(gen, gen_policy.ir_memory.odd_size))
        size = size / 4 * 3;
    return ir_draw_type_of_size(gen, 8 * size);
}

static bool wants_mask(Generator *gen, const AccessSite *ref, const Type *type) {
    return type->kind == TYPE_VECTOR && type->count <= 4 && has_feature(gen, FEATURE_PACKED) &&
           ref->align == ref->size && ir_has_row(gen, ir_op("llvm.masked.load")) &&
           chance(gen, gen_policy.ir_memory.intrinsic);
}

static Operand access_masked(Generator *gen, const char *name, const AccessSite *ref,
                             const Type *result, const Operand *sources) {
    Operand value = ir_emit(ir_next(gen), ir_op(name), 0, result, sources, 3);
    ir_last(ir_here(gen))->choices[IR_CHOICE_ALIGN] = (uint8_t)count_trailing_zeros(ref->align, 0);
    return value;
}

void ir_load_any(Generator *gen, const AccessSite *ref) {
    const Type *type = draw_type_in(gen, ref->size);
    if (!wants_mask(gen, ref, type)) {
        ir_add_result(gen, load(gen, ref, type));
        return;
    }
    Operand pointer = ir_address_of(gen, ref);
    Operand mask = ir_take(gen, ir_shaped(type_bits(1), type));
    Operand otherwise = ir_take_operand(gen, type);
    ir_add_result(gen, access_masked(gen, "llvm.masked.load", ref, type,
                                     (Operand[]){pointer, mask, otherwise}));
}

static void fill(Generator *gen, const AccessSite *ref) {
    Operand byte = ir_take_operand(gen, type_bits(8));
    Operand pointer = ir_address_of(gen, ref);
    ir_emit(ir_next(gen),
            ir_row_or(gen, chance(gen, 75) ? "llvm.memset" : "llvm.memset.inline", "llvm.memset"),
            0, type_void(), (Operand[]){pointer, byte, ir_integer(32, ref->size), ir_integer(1, 0)},
            4);
}

/* From the input, which no store overlaps. */
static bool copy_into(Generator *gen, const AccessSite *ref) {
    static const char *const names[] = {"llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove"};
    AccessSite source;
    if (!float_input(gen, FLOAT_TF32, ref->size, &source))
        return false;
    Operand from = ir_address_of(gen, &source);
    Operand to = ir_address_of(gen, ref);
    ir_emit(ir_next(gen), ir_row_or(gen, RANDOM_PICK(gen->random, names), "llvm.memcpy"), 0,
            type_void(), (Operand[]){to, from, ir_integer(64, ref->size), ir_integer(1, 0)}, 4);
    return true;
}

void ir_store_any(Generator *gen, const AccessSite *ref) {
    if (chance(gen, gen_policy.ir_memory.intrinsic)) {
        if (chance(gen, 50) || !copy_into(gen, ref))
            fill(gen, ref);
        return;
    }
    const Type *type = ir_draw_type_of_size(gen, 8 * ref->size);
    Operand value = ir_specify_nans(gen, ir_take_operand(gen, type));
    if (ref->uninitialised || !wants_mask(gen, ref, type)) {
        store(gen, ref, value);
        return;
    }
    Operand pointer = ir_address_of(gen, ref);
    Operand mask = ir_take(gen, ir_shaped(type_bits(1), type));
    access_masked(gen, "llvm.masked.store", ref, type_void(), (Operand[]){value, pointer, mask});
}
