/* Control flow that only goes forward. */
#include "generator/flow.h"
#include "generator/pool.h"

enum { MAX_ARMS = 4, MAX_TABLE = 8 };

static void begin_decision(Generator *gen) {
    if (current_function(gen)->is_kernel && chance(gen, gen_policy.branches.uniform))
        step_begin_uniform(gen);
    else
        step_begin(gen);
}

/* The flow stays uniform only if the condition is. */
static void branch_on_pool(Generator *gen, uint32_t if_true, uint32_t if_false) {
    begin_decision(gen);
    Operand condition = pool_condition(gen);
    gen->flow->uniform &= step_is_uniform(gen);
    gen->dialect->branch(gen, condition, gen->flow->uniform, if_true, if_false);
}

Conditional conditional_begin(Generator *gen, Operand condition) {
    uint32_t body = block_add(gen);
    Conditional conditional = {block_add(gen), scope_open(gen), gen->flow->uniform};
    gen->dialect->branch(gen, condition, false, body, conditional.rejoin);
    gen->block = body;
    gen->flow->uniform = false;
    return conditional;
}

void conditional_end(Generator *gen, const Conditional *conditional) {
    scope_close(gen, conditional->scope);
    gen->dialect->jump(gen, conditional->rejoin);
    gen->block = conditional->rejoin;
    gen->flow->uniform = conditional->was_uniform;
}

static void arm(Generator *gen, uint32_t block, uint32_t next, uint32_t end) {
    gen->block = block;
    flow_nested_body(gen, end);
    gen->dialect->jump(gen, next);
}

void flow_if(Generator *gen, uint32_t end) {
    uint32_t then = block_add(gen), otherwise = block_add(gen);
    uint32_t join = chance(gen, gen_policy.branches.has_else) ? block_add(gen) : otherwise;
    branch_on_pool(gen, then, otherwise);
    arm(gen, then, join, end);
    if (otherwise != join)
        arm(gen, otherwise, join, end);
    gen->block = join;
}

/* Blocks for some arms, and one after them. */
static uint32_t add_arms(Generator *gen, uint32_t blocks[MAX_ARMS + 1]) {
    uint32_t count = random_between(gen->random, 2, MAX_ARMS);
    for (uint32_t i = 0; i <= count; i++)
        blocks[i] = block_add(gen);
    return count;
}

void flow_switch(Generator *gen, uint32_t end) {
    uint32_t blocks[MAX_ARMS + 1], targets[MAX_TABLE];
    uint32_t count = add_arms(gen, blocks);
    uint32_t size = chance(gen, 50) ? MAX_TABLE : MAX_ARMS;
    uint32_t turn = random_below(gen->random, size);
    for (uint32_t i = 0; i < size; i++)
        targets[(i + turn) % size] = blocks[i < count ? i : random_below(gen->random, count + 1)];
    begin_decision(gen);
    Operand index = pool_integer(gen, 32);
    index = gen->dialect->binary(gen, INTEGER_AND, index, constant_bits(32, size - 1));
    gen->flow->uniform &= step_is_uniform(gen);
    gen->dialect->jump_table(gen, index, targets, size);
    for (uint32_t i = 0; i < count; i++)
        arm(gen, blocks[i], blocks[chance(gen, gen_policy.branches.falls_through) ? i + 1 : count],
            end);
    gen->block = blocks[count];
}

/* Each block may skip some that follow it, so the regions overlap instead of nesting. */
void flow_gotos(Generator *gen, uint32_t end) {
    uint32_t blocks[MAX_ARMS + 1];
    uint32_t count = add_arms(gen, blocks);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t scope = scope_open(gen);
        branch_on_pool(gen, blocks[i], blocks[random_between(gen->random, i + 1, count)]);
        scope_close(gen, scope); /* it has nothing to fold, and does not dominate what follows */
        gen->block = blocks[i];
        flow_nested_body(gen, end);
    }
    gen->dialect->jump(gen, blocks[count]);
    gen->block = blocks[count];
}

static void return_early(Generator *gen) {
    step_begin(gen);
    /* Two conditions, so that most threads go on. */
    Operand first = pool_condition(gen);
    Operand second = pool_condition(gen);
    uint32_t undecided = block_add(gen), leaving = block_add(gen), next = block_add(gen);
    gen->dialect->branch(gen, first, false, undecided, next);
    gen->block = undecided;
    gen->dialect->branch(gen, second, false, leaving, next);
    gen->block = leaving;
    flow_return(gen);
    gen->block = next;
}

void flow_exit_early(Generator *gen, UNUSED uint32_t end) {
    const FlowState *flow = gen->flow;
    if (flow->exit_count == 0 || chance(gen, gen_policy.branches.returns)) {
        bool is_awaited =
            current_function(gen)->is_kernel && (gen->mix.enabled & FEATURES_LOCKSTEP);
        if (flow->depth > 0 && !is_awaited) {
            note_feature(gen, FEATURE_EARLY_EXITS);
            return_early(gen);
        }
        return;
    }
    uint32_t target = random_below(gen->random, flow->exit_count);
    /* Threads that leave a uniform loop, or one around it, must all do so. */
    bool needs_uniform = false;
    for (uint32_t i = target; i < flow->exit_count; i++)
        needs_uniform |= flow->exits[i].needs_uniform;
    if (needs_uniform && !flow->uniform)
        return;
    if (needs_uniform)
        step_begin_uniform(gen);
    else
        step_begin(gen);
    note_feature(gen, FEATURE_EARLY_EXITS);
    Operand condition = pool_condition(gen);
    uint32_t next = block_add(gen);
    gen->dialect->branch(gen, condition, needs_uniform, flow->exits[target].block, next);
    gen->block = next;
}
