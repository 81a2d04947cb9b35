#include "generator/ptx/memory.h"

#include <string.h>

#include "generator/ptx/floats.h"
#include "generator/ptx/operands.h"

enum { ARRAY_ALIGN = 16 };

static const struct {
    const char *stem, *load, *store, *to_generic;
} spaces[SPACE_COUNT] = {
    [SPACE_GLOBAL] = {NULL, "ld.global.u#", "st.global.u#", "cvta.global.u64"},
    [SPACE_SHARED] = {"tile", "ld.shared.u#", "st.shared.u#", "cvta.shared.u64"},
    [SPACE_LOCAL] = {"stack", "ld.local.u#", "st.local.u#", "cvta.local.u64"},
    [SPACE_CONSTANT] = {"table", "ld.const.u#", NULL, "cvta.const.u64"},
};

Operand ptx_declare(Generator *gen, Space space, uint32_t size, const uint8_t *bytes) {
    uint32_t count = size / sizeof(uint32_t);
    Symbol symbol = {
        .type = type_array(type_bits(32), count), .space = space, .align = ARRAY_ALIGN};
    if (bytes) {
        Operand *words = ARENA_ARRAY(gen->scratch, Operand, count);
        for (size_t i = 0; i < count; i++) {
            uint32_t value;
            memcpy(&value, bytes + i * sizeof value, sizeof value);
            words[i] = word(value);
        }
        symbol.initialiser = operand_list(gen->arena, symbol.type, words, count);
    }
    return symbol_operand(add_symbol(gen, spaces[space].stem, symbol));
}

Operand ptx_advance(Generator *gen, Operand pointer, Space space, Operand index, uint32_t stride) {
    if (pointer.kind == OPERAND_SYMBOL) {
        uint32_t bits = space == SPACE_SHARED && chance(gen, 50) ? 32 : 64;
        pointer = EMIT_VALUE(gen, "mov.u#", bits, pointer);
    }
    if (pointer.type->bits == 32)
        return EMIT_VALUE(gen, "mad.lo.u32", 32, index, word(stride), pointer);
    if (chance(gen, 70))
        return EMIT_VALUE(gen, "mad.wide.u32", 64, index, word(stride), pointer);
    Operand offset = EMIT_VALUE(gen, "mul.wide.s32", 64, index, word(stride));
    return EMIT_VALUE(gen, "add.s64", 64, pointer, offset);
}

Operand ptx_address(Generator *gen, const Instr *form, const AccessSite *ref) {
    Operand pointer = ref->pointer;
    if (ptx_space(form) == SPACE_GENERIC) {
        pointer = emit_resize(gen, pointer, 64, false);
        pointer = EMIT_VALUE(gen, spaces[ref->space].to_generic, 64, pointer);
    }
    return operand_address(gen->arena, pointer, ref->offset);
}

Operand ptx_load(Generator *gen, const AccessSite *ref) {
    Operand address = operand_address(gen->arena, ref->pointer, ref->offset);
    return EMIT_VALUE(gen, spaces[ref->space].load, 8 * ref->size, address);
}

void ptx_store(Generator *gen, const AccessSite *ref, Operand value) {
    Operand address = operand_address(gen->arena, ref->pointer, ref->offset);
    EMIT(gen, spaces[ref->space].store, 8 * ref->size, address, value);
}

/* The forms for the key's own space or, at times and where there are none, the generic ones. */
static const FormList *forms_for(Generator *gen, AccessKey key) {
    const Catalogue *catalogue = ptx_state(gen)->catalogue;
    const FormList *own = catalogue_accesses(catalogue, key);
    key.space = SPACE_GENERIC;
    const FormList *generic = catalogue_accesses(catalogue, key);
    return generic && (!own || chance(gen, gen_policy.ptx.generic_address)) ? generic : own;
}

static Instr draw_from(Generator *gen, const FormList *forms) {
    FormIndex form = forms->items[random_below(gen->random, forms->count)];
    return ptx_form_at(form.row, form.index);
}

/* The policy of .L2::cache_hint is the last operand. */
static void add_cache_policy(Generator *gen, PartialInstr *partial) {
    if (ptx_has(&partial->form, PTX_CACHE_HINT))
        partial->operands[ptx_operand_count(&partial->form) - 1] = emit_with_result(
            gen, 64, "createpolicy.fractional.L2::evict_last.b64", 64, &(Operand){0}, 1);
}

static bool promise_holds(Generator *gen, const Instr *form, const AccessSite *ref) {
    if (!ptx_has(form, PTX_NC))
        return true;
    if (!has_feature(gen, FEATURE_PROMISES) || !ref->immutable)
        return false;
    note_feature(gen, FEATURE_PROMISES);
    return true;
}

/* Nearly all forms have a cache operator or the like, so those are taken off most of the time. */
static Instr bare_form(const Instr *form) {
    char spelling[SPELLING_SIZE];
    char *end = stpcpy(spelling, form->result_count ? "ld" : "st");
    const PtxSuffix kept[] = {ptx_choice(form, PTX_GLOBAL, PTX_LOCAL),
                              ptx_choice(form, PTX_V2, PTX_V8), ptx_suffix_of_type(form->types[0])};
    for (uint32_t i = 0; i < COUNT_OF(kept); i++)
        if (kept[i] != PTX_NO_SUFFIX)
            end = stpcpy(stpcpy(end, "."), ptx_suffix_spelling(kept[i]));
    return *form_spelled(spelling);
}

static PartialInstr draw_access(Generator *gen, AtomicOp op, const AccessSite *ref) {
    const FormList *forms =
        forms_for(gen, (AccessKey){op, .is_plain = true, ref->space, ref->size});
    PartialInstr partial = {.form = draw_from(gen, forms)};
    /* Through a generic address, most modifiers are for global memory only. */
    bool is_misplaced = ptx_space(&partial.form) == SPACE_GENERIC && ref->space != SPACE_GLOBAL;
    if (is_misplaced || chance(gen, gen_policy.ptx.bare_access) ||
        !promise_holds(gen, &partial.form, ref))
        partial.form = bare_form(&partial.form);
    partial.operands[form_find_role(&partial.form, PTX_ADDRESS)] =
        ptx_address(gen, &partial.form, ref);
    add_cache_policy(gen, &partial);
    return partial;
}

/* A fence or a prefetch changes no value, but is in the way of the optimiser. */
static void add_hint(Generator *gen, const AccessSite *ref) {
    const Catalogue *catalogue = ptx_state(gen)->catalogue;
    if (ref->space != SPACE_GLOBAL || !chance(gen, gen_policy.ptx.hint_first))
        return;
    const PtxOp *row = catalogue->hints.items[random_below(gen->random, catalogue->hints.count)];
    PartialInstr partial = {.form = catalogue_draw_form(catalogue, row, gen->random)};
    Space space = ptx_space(&partial.form);
    uint32_t address = form_find_role(&partial.form, PTX_ADDRESS);
    if (space != SPACE_GENERIC && space != SPACE_GLOBAL)
        return;
    if (address != NO_INDEX)
        partial.operands[address] = ptx_address(gen, &partial.form, ref);
    partial_emit(gen, &partial);
}

/* Loaded bits are exact, whatever type the load names. */
void ptx_load_any(Generator *gen, const AccessSite *ref) {
    add_hint(gen, ref);
    PartialInstr partial = draw_access(gen, ATOMIC_LOAD, ref);
    partial.guard = draw_guard(gen);
    partial_emit(gen, &partial);
    partial_add_exact_result(gen, &partial);
}

/* A copy from the input that is awaited at once; false if this store is not to be one. */
static bool copy_asynchronously(Generator *gen, const AccessSite *ref) {
    enum { SIZE_OPERAND = 2 };
    const Catalogue *catalogue = ptx_state(gen)->catalogue;
    AccessSite source;
    if (ref->space != SPACE_SHARED || catalogue->copies.count == 0 ||
        !chance(gen, gen_policy.ptx.async_copy))
        return false;
    const PtxOp *row = catalogue->copies.items[random_below(gen->random, catalogue->copies.count)];
    PartialInstr partial = {.form = catalogue_draw_form(catalogue, row, gen->random)};
    if (ptx_operand(&partial.form, SIZE_OPERAND).low != ref->size ||
        !float_input(gen, FLOAT_F32, ref->size, &source))
        return false;
    partial.operands[0] = operand_address(gen->arena, ref->pointer, ref->offset);
    partial.operands[1] = operand_address(gen->arena, source.pointer, source.offset);
    partial_emit(gen, &partial);
    if (chance(gen, 50)) {
        emit_spelled(gen, "cp.async.wait_all", 0, NULL, 0);
    } else {
        emit_spelled(gen, "cp.async.commit_group", 0, NULL, 0);
        EMIT(gen, "cp.async.wait_group", 0, word(0));
    }
    return true;
}

void ptx_store_any(Generator *gen, const AccessSite *ref) {
    if (copy_asynchronously(gen, ref))
        return;
    add_hint(gen, ref);
    PartialInstr partial = draw_access(gen, ATOMIC_STORE, ref);
    PtxOperand spec = ptx_operand(&partial.form, 1);
    if (is_float(spec.type)) { /* the pool's floats may be NaNs, whose bits must not be stored */
        Operand items[MAX_ITEMS];
        for (uint32_t i = 0; i < MAX_OF(spec.items, 1); i++)
            items[i] = pool_integer(gen, spec.bits);
        partial.operands[1] =
            spec.items ? operand_list(gen->arena, NULL, items, spec.items) : items[0];
    }
    if (!ref->uninitialised)
        partial.guard = draw_guard(gen);
    partial_emit(gen, &partial);
}

static AccessKey atomic_key(AtomicOp op, const Type *type, Space space) {
    const Type *element = type_scalar(type);
    return (AccessKey){op, .space = space, .size = type->bits / 8,
                       .format = element->kind == TYPE_FLOAT ? element->format : 0};
}

bool ptx_has_atomic(const Generator *gen, AtomicOp op, const Type *type, Space space) {
    return type->bits >= 16 &&
           catalogue_accesses(ptx_state(gen)->catalogue, atomic_key(op, type, space));
}

static bool serves(const Instr *form, const AtomicAccess *atomic) {
    PtxSuffix scope = ptx_choice(form, PTX_CTA, PTX_SYS);
    if (atomic->sharing == SHARING_GRID && (scope == PTX_CTA || scope == PTX_CLUSTER))
        return false;
    if (ptx_has(form, PTX_MMIO) && atomic->ref.space != SPACE_GLOBAL)
        return false;
    return form->result_count > 0 || !atomic->wants_old;
}

/* ptx_whole_float gives one element; this repeats it to fill the operand. */
static Operand spread(Generator *gen, Operand element, const PtxOperand *spec) {
    Operand items[MAX_ITEMS];
    element = as_bits(gen, element);
    if (element.type->bits < spec->bits)
        element = emit_join(gen, (Operand[]){element, element});
    for (uint32_t i = 0; i < spec->items; i++)
        items[i] = element;
    return spec->items ? operand_list(gen->arena, NULL, items, spec->items) : element;
}

static Operand atomic_source(Generator *gen, const Instr *form, uint32_t index, Operand value) {
    PtxOperand spec = ptx_operand(form, index);
    if (is_float(spec.type) && value.kind == OPERAND_VARIABLE)
        return spread(gen, value, &spec);
    return spec.role == PTX_REGISTER || spec.bits > 64 ? in_register(gen, value) : value;
}

/* Whole numbers are never NaN, so their bits can be added up as they are. */
static Operand sum_of_items(Generator *gen, Operand result) {
    if (result.kind != OPERAND_LIST)
        return result;
    Operand sum = result.items[0];
    for (uint32_t i = 1; i < result.count; i++)
        sum = EMIT_VALUE(gen, "add.s#", sum.type->bits, sum, result.items[i]);
    return sum;
}

Operand ptx_atomic(Generator *gen, const AtomicAccess *atomic) {
    const FormList *forms = forms_for(gen, atomic_key(atomic->op, atomic->type, atomic->ref.space));
    PartialInstr partial;
    do
        partial = (PartialInstr){.form = draw_from(gen, forms)};
    while (!serves(&partial.form, atomic) ||
           (ptx_choice(&partial.form, PTX_ACQUIRE, PTX_ACQ_REL) &&
            chance(gen, gen_policy.ptx.ordered_atomic_redrawn)) ||
           (ptx_has(&partial.form, PTX_MMIO) && chance(gen, 80)));
    uint32_t next = partial.form.result_count;
    if (next && !ptx_operand(&partial.form, 0).items)
        partial.operands[0] = new_register(gen, atomic->type->bits);
    partial.operands[next++] = ptx_address(gen, &partial.form, &atomic->ref);
    if (atomic->op == ATOMIC_COMPARE_EXCHANGE) {
        partial.operands[next] = atomic_source(gen, &partial.form, next, atomic->expected);
        next++;
    }
    if (atomic->op != ATOMIC_LOAD)
        partial.operands[next] = atomic_source(gen, &partial.form, next, atomic->value);
    partial_emit(gen, &partial);
    return atomic->wants_old ? sum_of_items(gen, partial.operands[0]) : (Operand){0};
}

Operand ptx_whole_float(Generator *gen, const Type *type, Operand whole) {
    FloatFormat format = type_scalar(type)->format;
    if (format != FLOAT_BF16)
        return EMIT_VALUE(gen, "cvt.rn.f#.u32", float_width(format), whole);
    return EMIT_VALUE(gen, "cvt.rn.bf16.f32", 16, EMIT_VALUE(gen, "cvt.rn.f32.u32", 32, whole));
}
