/* The PTX dialect: its table of primitives, and the simplest of them. A slot is a register. */
#include "generator/focus.h"
#include "generator/ptx/compute.h"
#include "generator/ptx/floats.h"
#include "generator/ptx/functions.h"
#include "generator/ptx/memory.h"
#include "generator/ptx/reals.h"
#include "generator/ptx/warp.h"
#include "generator/rollback.h"

static FeatureSet features(UNUSED const Arch *arch) {
    return FEATURES_ALL & ~(FEATURE_BIT(FEATURE_INTRINSICS) | FEATURE_BIT(FEATURE_AGGREGATES) |
                            FEATURE_BIT(FEATURE_ODD_WIDTHS) | FEATURE_BIT(FEATURE_UNALIGNED));
}

static FeatureSet features_with(const Arch *arch, const char *name) {
    FeatureSet found = 0;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        LIST_EACH(group, &catalogue_for(arch, 0)->groups[feature]) {
            if (feature != FEATURE_BARRIERS && opcode_has_name(&group->rows.items[0]->opcode, name))
                found |= FEATURE_BIT(feature);
        }
    }
    return found;
}

static void begin_module(Generator *gen) {
    PtxState *state = ARENA_NEW(gen->scratch, PtxState);
    state->catalogue = catalogue_for(&gen->module->arch, gen->newest_ptx);
    state->opcode_bias = random_next(gen->random);
    gen->state = state;
    AccessKey widest = {ATOMIC_LOAD, .is_plain = true, SPACE_GLOBAL, .size = 32};
    gen->moves_32_bytes = catalogue_accesses(state->catalogue, widest) != NULL;
}

static Operand thread_index(Generator *gen, ThreadIndex which) {
    static const PtxSpecial specials[] = {
        [THREAD_X] = PTX_TID_X, [THREAD_Y] = PTX_TID_Y, [THREAD_BLOCK_X] = PTX_CTAID_X};
    return EMIT_VALUE(gen, "mov.u32", 32, ptx_special(specials[which]));
}

static uint32_t add_slot(Generator *gen, const Type *type) {
    return new_register(gen, type->bits).index;
}

static Operand read_slot(Generator *gen, uint32_t slot) {
    return as_bits(gen, operand_variable(slot, NULL));
}

static void write_slot(Generator *gen, uint32_t slot, Operand value) {
    emit_move(gen, read_slot(gen, slot), value);
    if (value.kind == OPERAND_VARIABLE)
        gen->emitted--; /* ptx_end_function absorbs most of these */
}

static Operand binary(Generator *gen, IntegerOp op, Operand a, Operand b) {
    static const char *const spellings[] = {
        [INTEGER_ADD] = "add.s#",        [INTEGER_SUB] = "sub.s#", [INTEGER_AND] = "and.b#",
        [INTEGER_OR] = "or.b#",          [INTEGER_XOR] = "xor.b#", [INTEGER_SHIFT_LEFT] = "shl.b#",
        [INTEGER_SHIFT_RIGHT] = "shr.u#"};
    if (op == INTEGER_SHIFT_LEFT || op == INTEGER_SHIFT_RIGHT)
        b = emit_resize(gen, b, 32, false);
    return EMIT_VALUE(gen, spellings[op], a.type->bits, a, b);
}

static Operand multiply_add(Generator *gen, Operand a, Operand b, Operand c) {
    return EMIT_VALUE(gen, "mad.lo.s#", a.type->bits, a, b, c);
}

static Operand compare(Generator *gen, Relation relation, Operand a, Operand b) {
    static const char *const spellings[] = {
        [RELATION_EQUAL] = "setp.eq.s#", [RELATION_NOT_EQUAL] = "setp.ne.s#",
        [RELATION_BELOW] = "setp.lt.u#", [RELATION_NOT_BELOW] = "setp.ge.u#",
        [RELATION_LESS] = "setp.lt.s#",  [RELATION_NOT_LESS] = "setp.ge.s#"};
    return EMIT_TO(gen, 1, spellings[relation], a.type->bits, a, b);
}

static Operand digest(Generator *gen, Operand value) {
    if (is_float(value.type))
        value = float_exact_bits(gen, value);
    uint32_t bits = value.type->bits;
    if (bits == 1) {
        uint64_t if_true = chance(gen, 50) ? 1 : edge_integer(gen, 32) | 1;
        return EMIT_VALUE(gen, "selp.b32", 32, word(if_true), word(0), value);
    }
    if (bits <= 64)
        return emit_resize(gen, value, MAX_OF(bits, 32), chance(gen, 30));
    Operand halves[2];
    emit_split(gen, value, halves);
    return multiply_add(gen, halves[1], constant_bits(64, 3), halves[0]);
}

static void compute(Generator *gen, Feature feature) {
    Checkpoint checkpoint = checkpoint_take(gen);
    ptx_compute(gen, feature);
    checkpoint_commit(gen, &checkpoint, feature);
}

const Dialect ptx_dialect = {
    .language = &ptx_language,
    .features = features,
    .features_with = features_with,
    .begin_module = begin_module,
    .begin_function = ptx_begin_function,
    .end_function = ptx_end_function,
    .parameter = ptx_parameter,
    .thread_index = thread_index,
    .call = ptx_call,
    .add_slot = add_slot,
    .read_slot = read_slot,
    .write_slot = write_slot,
    .jump = ptx_jump,
    .branch = ptx_branch,
    .jump_table = ptx_jump_table,
    .leave = ptx_leave,
    .binary = binary,
    .multiply_add = multiply_add,
    .compare = compare,
    .resize = emit_resize,
    .digest = digest,
    .declare = ptx_declare,
    .advance = ptx_advance,
    .load = ptx_load,
    .store = ptx_store,
    .load_any = ptx_load_any,
    .store_any = ptx_store_any,
    .has_atomic = ptx_has_atomic,
    .atomic = ptx_atomic,
    .whole_float = ptx_whole_float,
    .has_real = ptx_has_real,
    .real = ptx_real,
    .compute = compute,
    .barrier = ptx_barrier,
    .cooperate = ptx_cooperate,
};
