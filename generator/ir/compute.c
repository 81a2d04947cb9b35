#include "generator/ir/compute.h"

#include "generator/ir/atomics.h"
#include "generator/ir/records.h"
#include "generator/ir/slots.h"
#include "generator/ir/trees.h"
#include "generator/pool.h"
#include "generator/rollback.h"

enum { MOST_FIELDS = 3 };

/* The features that work on integers of any shape. */
#define INTEGER_FEATURES (FEATURE_BIT(FEATURE_PACKED) - 1)

static const Type *draw_aggregate_type(Generator *gen, bool may_nest) {
    const Type *fields[MOST_FIELDS];
    uint32_t count = random_between(gen->random, 2, MOST_FIELDS);
    for (uint32_t i = 0; i < MOST_FIELDS; i++)
        fields[i] = may_nest && chance(gen, 10)
                        ? draw_aggregate_type(gen, false)
                        : ir_draw_type_of_size(gen, 8U << random_below(gen->random, 4));
    return chance(gen, 25) ? type_array(fields[0], count)
                           : type_struct(fields, count, chance(gen, 15));
}

static Operand take_field(Generator *gen, const Type *type);

static Operand replace_field(Generator *gen, Operand aggregate, uint32_t index) {
    const Type *type = aggregate.type;
    Operand field =
        take_field(gen, type->kind == TYPE_STRUCT ? type->fields[index] : type->element);
    return ir_insert_value(ir_next(gen), aggregate, field, index);
}

static Operand take_field(Generator *gen, const Type *type) {
    if (type->kind != TYPE_STRUCT && type->kind != TYPE_ARRAY)
        return ir_take_operand(gen, type);
    Operand aggregate = ir_poison(type);
    for (uint32_t i = 0; i < type->count; i++)
        aggregate = replace_field(gen, aggregate, i);
    return aggregate;
}

/* Without the select, the fields would be forwarded and the aggregate never built. */
static Operand compute_aggregate(Generator *gen) {
    const Type *type = draw_aggregate_type(gen, true);
    Operand first = take_field(gen, type);
    Operand second = chance(gen, 50) ? first : ir_zero(type);
    second = replace_field(gen, second, random_below(gen->random, type->count));
    return IR_MAKE(gen, "select", pool_condition(gen), first, second);
}

/* Another value of the same type, computed from `value`. */
static Operand vary(Generator *gen, Operand value) {
    static const char *const integers[] = {"add", "xor", "mul", "sub", "llvm.umax"};
    static const char *const floats[] = {"fadd", "fmul", "fsub"};
    const Type *type = value.type;
    Operand unvaried = value;
    Checkpoint checkpoint = checkpoint_take(gen);
    uint32_t scope = scope_open(gen);
    Operand other = ir_take_operand(gen, type);
    if (type->kind == TYPE_VECTOR && chance(gen, 40))
        value = ir_pick_lanes(gen, value, other, type->count);
    else if (ir_is_float(type))
        value = IR_MAKE(gen, RANDOM_PICK(gen->random, floats), value, other);
    else
        value = IR_MAKE(gen, RANDOM_PICK(gen->random, integers), value, other);
    bool is_kept = checkpoint_commit(gen, &checkpoint, FEATURE_COUNT);
    scope_close(gen, scope);
    return is_kept ? value : unvaried;
}

/* The shared code's slots hold plain integers. This sends other types through a phi. */
static Operand merge(Generator *gen, Operand value) {
    enum { MOST_TRIPS = 3 };
    bool loops = has_feature(gen, FEATURE_LOOPS) && chance(gen, 40);
    if (!loops && !has_feature(gen, FEATURE_BRANCHES))
        return value;
    uint32_t slot = ir_slot_add(gen, value.type), counter = ir_slot_add(gen, type_bits(32));
    Operand choice = loops ? pool_integer(gen, 32) : pool_condition(gen);
    uint32_t body = block_add(gen), done = block_add(gen);
    ir_slot_write(gen, slot, value);
    if (loops) {
        ir_slot_write(gen, counter, ir_make_with(gen, "and", choice, MOST_TRIPS));
        ir_jump(ir_next(gen), body);
    } else {
        ir_branch(ir_next(gen), choice, body, done);
    }
    gen->block = body;
    ir_slot_write(gen, slot, vary(gen, ir_slot_read(gen, slot)));
    if (loops) {
        Operand left = ir_make_with(gen, "sub", ir_slot_read(gen, counter), 1);
        Operand goes_on = ir_make_with(gen, "icmp sgt", left, 0);
        ir_slot_write(gen, counter, left);
        ir_branch(ir_next(gen), goes_on, body, done);
    } else {
        ir_jump(ir_next(gen), done);
    }
    gen->block = done;
    note_feature(gen, loops ? FEATURE_LOOPS : FEATURE_BRANCHES);
    return ir_slot_read(gen, slot);
}

static Operand compute_value(Generator *gen, Feature feature) {
    Feature kind = feature;
    if (feature == FEATURE_AGGREGATES)
        return compute_aggregate(gen);
    if (feature == FEATURE_IDIOMS ||
        (feature == FEATURE_PACKED && chance(gen, gen_policy.ir.packed_integer_step)))
        kind = feature_mix_pick(&gen->mix, gen->random, INTEGER_FEATURES);
    if (kind == FEATURE_COUNT)
        kind = feature == FEATURE_IDIOMS ? FEATURE_ARITHMETIC : feature;
    Operand value = {0};
    if (feature == FEATURE_IDIOMS ||
        (has_feature(gen, FEATURE_IDIOMS) && chance(gen, gen_policy.ir_idioms.of_other_steps)))
        value = ir_compute_tree(gen, kind, feature);
    if (value.kind != OPERAND_NONE)
        note_feature(gen, FEATURE_IDIOMS);
    else if (feature == FEATURE_PACKED && chance(gen, 15))
        value = ir_compute_tree(gen, FEATURE_PACKED, feature);
    else
        value = ir_compute_row(gen, kind, feature);
    return value;
}

void ir_compute_step(Generator *gen, Feature feature) {
    if (gen->for_source && feature == FEATURE_AGGREGATES &&
        !(gen->filter->restricted & FEATURE_BIT(feature)) &&
        chance(gen, gen_policy.ir_records.of_aggregate_steps)) {
        ir_record_step(gen);
        return;
    }
    Checkpoint checkpoint = checkpoint_take(gen);
    Operand value = compute_value(gen, feature);
    if (!checkpoint_commit(gen, &checkpoint, feature) || value.kind != OPERAND_VARIABLE)
        return;
    const Type *type = value.type;
    note_feature(gen, feature);
    if (ir_maybe_store_atomically(gen, value))
        return;
    bool is_plain = type->kind == TYPE_BITS && type->bits >= 16 && type->bits % 16 == 0;
    if (!is_plain && type->bits && type->bits <= IR_WIDEST_VECTOR &&
        chance(gen, gen_policy.ir.through_phi))
        value = merge(gen, value);
    ir_add_result(gen, value);
}
