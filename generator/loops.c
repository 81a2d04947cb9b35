/* Loops. Each has a counter of its own that nothing else writes. */
#include <assert.h>

#include "generator/flow.h"
#include "generator/pool.h"

enum {
    MAX_REPEATS = 18,
    COMPUTED_TRIPS_MASK = 3,
    LONG_LOOP_TRIPS = 9, /* from here on, the body is tiny */
    TINY_BODY = 6,
};

/* It goes on while `counter relation limit` holds. */
typedef struct Counter {
    uint32_t slot;
    Operand step, limit;
    Relation relation;
    uint32_t most_trips;
    bool uniform;
} Counter;

static uint32_t draw_constant_trips(Generator *gen) {
    static const uint32_t trips[] = {1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 7, 9, 17};
    uint32_t count = RANDOM_PICK(gen->random, trips);
    return MIN_OF(count, MAX_REPEATS / flow_repeats(gen));
}

/* At least one trip. The counter runs up or down, from a small number or from any value. */
static Counter begin_counter(Generator *gen) {
    static const int32_t steps[] = {1, 1, 1, 1, -1, -1, 2, 3, 4, -8, 16};
    const Dialect *dialect = gen->dialect;
    uint32_t bits = chance(gen, gen_policy.loops.any_width) ? draw_width(gen) : 32;
    int32_t step = RANDOM_PICK(gen->random, steps);
    Counter counter = {.slot = dialect->add_slot(gen, type_bits(bits)),
                       .step = constant_bits(bits, (Uint128)(Int128)step),
                       .relation = RELATION_NOT_EQUAL,
                       .most_trips = draw_constant_trips(gen)};
    bool is_computed = (COMPUTED_TRIPS_MASK + 1) * flow_repeats(gen) <= MAX_REPEATS &&
                       chance(gen, gen_policy.loops.computed_trips);
    Operand start = constant_bits(
        bits, chance(gen, gen_policy.loops.starts_at_zero) ? 0 : random_below(gen->random, 32));
    step_begin(gen);
    if (is_computed) {
        Operand more = pool_integer(gen, bits);
        more = dialect->binary(gen, INTEGER_AND, more, constant_bits(bits, COMPUTED_TRIPS_MASK));
        Operand after_one = constant_bits(bits, start.bits + counter.step.bits);
        counter.limit = dialect->multiply_add(gen, more, counter.step, after_one);
        counter.most_trips = COMPUTED_TRIPS_MASK + 1;
    } else if (chance(gen, gen_policy.loops.computed_start)) {
        start = pool_integer(gen, bits);
        Operand distance = constant_bits(bits, counter.step.bits * counter.most_trips);
        counter.limit = dialect->binary(gen, INTEGER_ADD, start, distance);
    } else {
        counter.limit = constant_bits(bits, start.bits + counter.step.bits * counter.most_trips);
    }
    if (start.kind == OPERAND_CONSTANT && step > 0 && chance(gen, gen_policy.loops.less_than_test))
        counter.relation = chance(gen, 50) ? RELATION_BELOW : RELATION_LESS;
    counter.uniform = step_is_uniform(gen);
    dialect->write_slot(gen, counter.slot, start);
    return counter;
}

static void advance_counter(Generator *gen, const Counter *counter) {
    const Dialect *dialect = gen->dialect;
    Operand value = dialect->read_slot(gen, counter->slot);
    dialect->write_slot(gen, counter->slot,
                        dialect->binary(gen, INTEGER_ADD, value, counter->step));
}

static void test_counter(Generator *gen, const Counter *counter, uint32_t again, uint32_t done) {
    const Dialect *dialect = gen->dialect;
    Operand value = dialect->read_slot(gen, counter->slot);
    Operand goes_on = dialect->compare(gen, counter->relation, value, counter->limit);
    dialect->branch(gen, goes_on, flow_is_uniform(gen), again, done);
}

static void counted_body(Generator *gen, const Counter *counter, uint32_t end) {
    uint32_t scope = scope_open(gen);
    assert(flow_repeats(gen) <= MAX_REPEATS);
    if (flow_is_uniform(gen))
        step_begin_uniform(gen);
    else
        step_begin_varying(gen);
    pool_add_unfolded(gen, gen->dialect->read_slot(gen, counter->slot));
    if (counter->most_trips >= LONG_LOOP_TRIPS)
        end = MIN_OF(end, gen->emitted + TINY_BODY);
    flow_nested_body(gen, end);
    scope_close(gen, scope);
}

void flow_loop(Generator *gen, uint32_t end) {
    const Dialect *dialect = gen->dialect;
    FlowState *flow = gen->flow;
    Counter counter = begin_counter(gen);
    flow->repeats *= counter.most_trips;
    /* Giving up uniformity lets single threads break and continue. */
    flow->uniform &= counter.uniform && !(has_feature(gen, FEATURE_EARLY_EXITS) &&
                                          chance(gen, gen_policy.loops.divergent));

    bool tests_first = chance(gen, gen_policy.loops.tests_first);
    uint32_t top = block_add(gen), body = tests_first ? block_add(gen) : top;
    uint32_t latch = block_add(gen), done = block_add(gen);
    dialect->jump(gen, top);
    gen->block = top;
    if (tests_first)
        test_counter(gen, &counter, body, done);
    gen->block = body;
    assert(flow->exit_count + 2 <= MAX_EXITS);
    flow->exits[flow->exit_count++] = (Exit){done, flow->uniform};
    flow->exits[flow->exit_count++] = (Exit){latch, flow->uniform};
    counted_body(gen, &counter, end);
    dialect->jump(gen, latch);
    gen->block = latch;
    advance_counter(gen, &counter);
    if (tests_first)
        dialect->jump(gen, top);
    else
        test_counter(gen, &counter, top, done);
    gen->block = done;
}

void flow_two_entry_loop(Generator *gen, uint32_t end) {
    const Dialect *dialect = gen->dialect;
    Counter counter = begin_counter(gen);
    uint32_t top = block_add(gen), middle = block_add(gen), done = block_add(gen);
    gen->flow->repeats *= counter.most_trips;
    gen->flow->uniform = false;
    step_begin(gen);
    dialect->branch(gen, pool_condition(gen), false, top, middle);
    gen->block = top;
    counted_body(gen, &counter, end);
    dialect->jump(gen, middle);
    gen->block = middle;
    counted_body(gen, &counter, end);
    advance_counter(gen, &counter);
    test_counter(gen, &counter, top, done);
    gen->block = done;
}
