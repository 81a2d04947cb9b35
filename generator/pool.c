#include "generator/pool.h"

#include <assert.h>

#include "generator/storage.h"

enum {
    NEWEST_LEFT_UNFOLDED = 4,
    NARROW_SUM = 0,
    WIDE_SUM = 1,
};

typedef enum Folding { FOLD_IF_UNUSED, FOLD_ALWAYS, FOLD_NEVER } Folding;

typedef struct PoolEntry {
    Operand value;
    Folding folding;
    bool used, uniform;
} PoolEntry;

struct Pool {
    LIST(PoolEntry) entries;
    bool uniform_only, tainted; /* of the current step */
    uint32_t hidden;            /* how many of the oldest entries */
    uint32_t sums[2];           /* slots */
};

void pool_begin_function(Generator *gen) {
    Pool *pool = gen->pool = ARENA_NEW(gen->scratch, Pool);
    for (uint32_t sum = NARROW_SUM; sum <= WIDE_SUM; sum++) {
        uint32_t bits = sum == WIDE_SUM ? 64 : 32;
        pool->sums[sum] = gen->dialect->add_slot(gen, type_bits(bits));
        gen->dialect->write_slot(gen, pool->sums[sum], constant_bits(bits, 0));
    }
}

Pool *pool_copy(Generator *gen) {
    Pool *copy = arena_copy(gen->scratch, gen->pool, sizeof *copy);
    copy->entries.items =
        arena_copy(gen->scratch, copy->entries.items, copy->entries.count * sizeof(PoolEntry));
    copy->entries.capacity = copy->entries.count;
    return copy;
}

void step_begin(Generator *gen) {
    /* A helper cannot know whether its arguments are uniform. */
    gen->pool->uniform_only = current_function(gen)->is_kernel && chance(gen, gen->style.uniform);
    gen->pool->tainted = !current_function(gen)->is_kernel;
}

void step_begin_uniform(Generator *gen) {
    gen->pool->uniform_only = true;
    gen->pool->tainted = false;
}

void step_begin_varying(Generator *gen) {
    gen->pool->uniform_only = false;
    gen->pool->tainted = true;
}

bool step_wants_uniform(const Generator *gen) {
    return gen->pool->uniform_only;
}

bool step_takes_input(const Generator *gen) {
    return !gen->pool->uniform_only && !gen->pool->hidden;
}

bool step_is_uniform(const Generator *gen) {
    return !gen->pool->tainted;
}

void pool_taint(Generator *gen) {
    gen->pool->tainted = true;
}

void pool_hide(Generator *gen) {
    assert(!gen->pool->hidden);
    gen->pool->hidden = gen->pool->entries.count;
    gen->pool->uniform_only = false;
}

void pool_reveal(Generator *gen) {
    gen->pool->hidden = 0;
}

static void push(Generator *gen, Operand value, Folding folding) {
    if (value.kind == OPERAND_VARIABLE)
        LIST_PUSH(gen->scratch, &gen->pool->entries,
                  (PoolEntry){.value = value, .folding = folding, .uniform = !gen->pool->tainted});
}

void pool_add(Generator *gen, Operand value) {
    push(gen, value, chance(gen, gen->style.refolds) ? FOLD_ALWAYS : FOLD_IF_UNUSED);
}

void pool_add_unfolded(Generator *gen, Operand value) {
    push(gen, value, FOLD_NEVER);
}

void pool_add_folded(Generator *gen, Operand value) {
    push(gen, value, FOLD_ALWAYS);
}

/* Unused values come first: a chain of single uses is what a compiler may rewrite freely. */
Operand pool_take_if(Generator *gen, TypeFilter *fits, const void *context) {
    Pool *pool = gen->pool;
    bool any_age = chance(gen, gen_policy.values.any_age);
    PoolEntry *found = NULL;
    uint32_t seen = 0;
    for (uint32_t i = pool->entries.count; i-- > pool->hidden;) {
        PoolEntry *entry = &pool->entries.items[i];
        if ((pool->uniform_only && !entry->uniform) || !fits(entry->value.type, context))
            continue;
        if (!any_age && chance(gen, entry->used ? gen->style.recency / 3 : gen->style.recency)) {
            found = entry;
            break;
        }
        if (random_below(gen->random, ++seen) == 0)
            found = entry;
    }
    if (!found)
        return (Operand){0};
    found->used = true;
    pool->tainted |= !found->uniform;
    return found->value;
}

static bool is_type(const Type *type, const void *wanted) {
    return type == wanted;
}

static bool is_number(const Type *type, UNUSED const void *context) {
    return type->kind == TYPE_BITS && type->bits > 1;
}

Operand pool_take(Generator *gen, const Type *type) {
    return pool_take_if(gen, is_type, type);
}

Operand pool_integer(Generator *gen, uint32_t bits) {
    Operand value =
        chance(gen, gen_policy.values.converted) ? (Operand){0} : pool_take(gen, type_bits(bits));
    if (value.kind == OPERAND_NONE)
        value = pool_take_if(gen, is_number, NULL);
    assert(value.type); /* every function starts with an integer parameter */
    if (value.type->bits == bits)
        return value;
    value = gen->dialect->resize(gen, value, bits, chance(gen, 50));
    pool_add_unfolded(gen, value);
    return value;
}

Operand pool_operand(Generator *gen, uint32_t bits) {
    if (chance(gen, gen->style.constants))
        return constant_bits(bits, edge_integer(gen, MIN_OF(bits, 64)));
    return pool_integer(gen, bits);
}

Operand pool_condition(Generator *gen) {
    const Dialect *dialect = gen->dialect;
    Operand condition = {0};
    if (chance(gen, gen_policy.values.reused_condition))
        condition = pool_take(gen, type_bits(1));
    if (condition.kind != OPERAND_NONE)
        return condition;
    uint32_t bits = draw_width(gen);
    Operand a = pool_integer(gen, bits), b;
    Relation relation = random_below(gen->random, RELATION_COUNT);
    if (relation == RELATION_EQUAL || relation == RELATION_NOT_EQUAL) {
        /* Two whole values are hardly ever equal, but one bit is 0 half of the time. */
        Operand bit = constant_bits(bits, (Uint128)1 << edge_position(gen, bits - 1));
        a = dialect->binary(gen, INTEGER_AND, a, bit);
        b = constant_bits(bits, 0);
    } else {
        b = pool_operand(gen, bits);
        if (b.kind == OPERAND_VARIABLE && b.index == a.index)
            b = constant_bits(bits, edge_integer(gen, bits));
    }
    condition = dialect->compare(gen, relation, a, b);
    pool_add_unfolded(gen, condition);
    return condition;
}

uint32_t draw_width(Generator *gen) {
    const uint32_t weights[] = {gen->mix.weights[FEATURE_NARROW],
                                gen_policy.values.weight_of_32_bits,
                                gen->mix.weights[FEATURE_WIDE]};
    uint32_t bits = 16U << random_weighted(gen->random, weights, COUNT_OF(weights));
    if (bits != 32)
        note_feature(gen, bits < 32 ? FEATURE_NARROW : FEATURE_WIDE);
    return bits;
}

/* Each way is one-to-one in both the sum and the value, so no single error is lost. */
void checksum_add(Generator *gen, Operand value) {
    static const IntegerOp mixers[] = {INTEGER_XOR, INTEGER_ADD, INTEGER_SUB};
    static const uint32_t multipliers[] = {3, 31, 33, 0x01000193, 0x9e3779b1};
    const Dialect *dialect = gen->dialect;
    assert(value.type == type_bits(32) || value.type == type_bits(64));
    bool wide = value.type->bits > 32;
    uint32_t slot = gen->pool->sums[wide ? WIDE_SUM : NARROW_SUM];
    Operand sum = dialect->read_slot(gen, slot);
    if (chance(gen, wide ? 10 : 50)) {
        Operand multiplier = operand_constant(sum.type, RANDOM_PICK(gen->random, multipliers));
        sum = dialect->multiply_add(gen, sum, multiplier, value);
    } else {
        sum = dialect->binary(gen, RANDOM_PICK(gen->random, mixers), sum, value);
    }
    dialect->write_slot(gen, slot, sum);
}

Operand checksum_read(Generator *gen, uint32_t bits) {
    return gen->dialect->read_slot(gen, gen->pool->sums[bits > 32 ? WIDE_SUM : NARROW_SUM]);
}

static void fold(Generator *gen, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        PoolEntry *entry = &gen->pool->entries.items[i];
        if (entry->folding == FOLD_NEVER || (entry->folding == FOLD_IF_UNUSED && entry->used))
            continue;
        entry->folding = FOLD_NEVER;
        Operand digest = gen->dialect->digest(gen, entry->value);
        if (!chance(gen, gen->style.stores) || !storage_store_result(gen, digest))
            checksum_add(gen, digest);
    }
}

uint32_t scope_open(const Generator *gen) {
    return gen->pool->entries.count;
}

void scope_close(Generator *gen, uint32_t scope) {
    assert(scope <= gen->pool->entries.count);
    fold(gen, scope, gen->pool->entries.count);
    gen->pool->entries.count = scope;
}

void scope_fold_older(Generator *gen, uint32_t scope) {
    if (gen->pool->entries.count > NEWEST_LEFT_UNFOLDED)
        fold(gen, scope, gen->pool->entries.count - NEWEST_LEFT_UNFOLDED);
}
