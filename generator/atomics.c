#include "generator/atomics.h"

#include <string.h>

#include "generator/flow.h"
#include "generator/pool.h"
#include "generator/storage.h"

enum {
    WIDEST_CELL = 16,
    HASH_SUM_BYTES = 4,
    GLOBAL_CELL_BYTES = 96,
    SHARED_CELL_BYTES = 2 * WIDEST_CELL,
    MAX_REUSABLE = 8,
    FIRST_FLOAT_BOUND = 8, /* a float cell starts as a whole number below this */
    ATTEMPTS = 64,
};

typedef struct Cell {
    CellUse use;
    AtomicAccess atomic;  /* with the constant operands of USE_SAME_OPERANDS */
    IntegerOp arithmetic; /* what the operation does, for hash differences and retry loops */
    AccessSite hash_sum;  /* where hashes of returned values are summed; size 0 for none */
    uint32_t whole_mask;  /* keeps a float operand small enough for every sum to be exact */
    uint8_t initial[WIDEST_CELL];
} Cell;

struct Cells {
    Operand global, shared;
    uint8_t initial[GLOBAL_CELL_BYTES];
    uint32_t size;
    Cell reusable[MAX_REUSABLE]; /* those in global memory that more statements may join */
    uint32_t reusable_count;
};

void atomics_begin(Generator *gen, Operand buffer) {
    gen->cells = ARENA_NEW(gen->scratch, Cells);
    gen->cells->global = buffer;
    if (has_feature(gen, FEATURE_BARRIERS))
        gen->cells->shared = gen->dialect->declare(gen, SPACE_SHARED, SHARED_CELL_BYTES, NULL);
}

const uint8_t *atomics_initial_cells(const Generator *gen, uint32_t *size) {
    *size = (uint32_t)align_up(MAX_OF(gen->cells->size, 1), sizeof(uint32_t));
    return gen->cells->initial;
}

static bool is_float_op(AtomicOp op) {
    return op >= ATOMIC_FLOAT_ADD && op <= ATOMIC_FLOAT_MAX;
}

static const Type *draw_integer_type(Generator *gen) {
    static const uint32_t widths[] = {8, 16, 16, 32, 32, 32, 64, 64, 128};
    return type_bits(RANDOM_PICK(gen->random, widths));
}

/* NULL if the mix has no such format. */
static const Type *draw_float_type(Generator *gen) {
    static const FloatFormat formats[] = {FLOAT_F16, FLOAT_BF16, FLOAT_F32, FLOAT_F64};
    static const uint32_t lane_counts[] = {1, 1, 1, 2, 2, 4, 8};
    FloatFormat format = RANDOM_PICK(gen->random, formats);
    uint32_t lanes = RANDOM_PICK(gen->random, lane_counts);
    if (!has_feature(gen, feature_of_format(format)) ||
        lanes * float_width(format) > 8 * WIDEST_CELL)
        return NULL;
    return lanes == 1 ? type_float(format) : type_vector(type_float(format), lanes);
}

/* Sets the operation, and its meaning where the cell's use needs that. */
static void draw_operation(Generator *gen, Cell *cell) {
    static const struct {
        AtomicOp op;
        IntegerOp arithmetic;
    } simple[] = {{ATOMIC_AND, INTEGER_AND},
                  {ATOMIC_OR, INTEGER_OR},
                  {ATOMIC_XOR, INTEGER_XOR},
                  {ATOMIC_ADD, INTEGER_ADD},
                  {ATOMIC_SUB, INTEGER_SUB}};
    enum { BITWISE_COUNT = 3 };
    AtomicOp *op = &cell->atomic.op;
    uint32_t index =
        random_below(gen->random, cell->use == USE_OWN_BIT ? BITWISE_COUNT : COUNT_OF(simple));
    cell->arithmetic = simple[index].arithmetic;
    switch (cell->use) {
    case USE_COMMUTING:
        do
            *op = random_below(gen->random, ATOMIC_EXCHANGE);
        while (*op == ATOMIC_INCREMENT || *op == ATOMIC_DECREMENT);
        break;
    case USE_SAME_OPERANDS: *op = random_below(gen->random, ATOMIC_LOAD); break;
    case USE_RETRY_LOOP: *op = ATOMIC_COMPARE_EXCHANGE; return;
    default: *op = simple[index].op; return;
    }
    if ((gen->mix.enabled & FEATURES_FLOATS) && chance(gen, gen_policy.atomics.float_cell))
        *op = random_between(gen->random, ATOMIC_FLOAT_ADD, ATOMIC_FLOAT_MAX);
}

static bool draw_float_contents(Generator *gen, Cell *cell) {
    const Type *type = cell->atomic.type;
    FloatFormat format = type_scalar(type)->format;
    uint32_t width = float_width(format) / 8;
    uint64_t room = low_mask(MIN_OF(float_mantissa_bits(format) + 1, 24)) - FIRST_FLOAT_BOUND;
    uint64_t largest = room / ((uint64_t)thread_count(gen) * flow_repeats(gen));
    cell->whole_mask = (uint32_t)low_mask(63 - count_leading_zeros(largest + 1, 64));
    for (uint32_t at = 0; at < type->bits / 8; at += width) {
        uint32_t whole = random_below(gen->random, FIRST_FLOAT_BOUND);
        uint64_t bits = float_from_integer(format, FLOAT_IEEE, whole, false);
        memcpy(cell->initial + at, &bits, width);
    }
    return cell->whole_mask > 0;
}

static void draw_integer_contents(Generator *gen, Cell *cell) {
    AtomicAccess *atomic = &cell->atomic;
    uint32_t bits = atomic->type->bits;
    Uint128 first = chance(gen, 50) ? edge_integer(gen, bits) : random_next(gen->random);
    memcpy(cell->initial, &first, bits / 8);
    atomic->expected = constant_bits(bits, first);
    atomic->value = constant_bits(bits, chance(gen, 40) ? 1 : edge_integer(gen, bits));
}

static bool use_fits(const Generator *gen, const Cell *cell) {
    uint32_t bits = cell->atomic.type->bits;
    switch (cell->use) {
    case USE_OWN_BIT: return bits <= 64 && thread_count(gen) <= bits;
    case USE_HASH_DIFFERENCES: return bits <= 64;
    /* In lockstep, each turn of the loop lets only one thread through. */
    case USE_RETRY_LOOP: return bits <= 64 && flow_repeats(gen) == 1;
    default: return true;
    }
}

static bool draw_cell(Generator *gen, Space space, Cell *cell) {

    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        *cell = (Cell){
            .use = random_weighted(gen->random, gen_policy.atomics.use_weights, CELL_USE_COUNT)};
        AtomicAccess *atomic = &cell->atomic;
        draw_operation(gen, cell);
        atomic->type = is_float_op(atomic->op) ? draw_float_type(gen) : draw_integer_type(gen);
        if (!atomic->type || !use_fits(gen, cell) ||
            !gen->dialect->has_atomic(gen, atomic->op, atomic->type, space))
            continue;
        if (!is_float_op(atomic->op))
            draw_integer_contents(gen, cell);
        else if (!draw_float_contents(gen, cell))
            continue;
        bool is_shared = space == SPACE_SHARED;
        Operand cells = is_shared ? gen->cells->shared : gen->cells->global;
        uint32_t size = atomic->type->bits / 8;
        atomic->ref = (AccessSite){cells, space, .size = size, .align = size};
        atomic->sharing = is_shared || gen->grid_size.x == 1 ? SHARING_BLOCK : SHARING_GRID;
        atomic->wants_old = cell->use != USE_COMMUTING;
        if (cell->use == USE_SAME_OPERANDS || cell->use == USE_HASH_DIFFERENCES)
            cell->hash_sum =
                (AccessSite){cells, space, .size = HASH_SUM_BYTES, .align = HASH_SUM_BYTES};
        return true;
    }
    return false;
}

/* Not linear, or errors that cancel in a plain sum would go unseen. */
static Operand hash_of(Generator *gen, Operand value) {
    const Dialect *dialect = gen->dialect;
    Operand word = dialect->digest(gen, value);
    if (word.type->bits > 32) {
        Operand high = dialect->binary(gen, INTEGER_SHIFT_RIGHT, word, constant_bits(64, 32));
        word = dialect->resize(gen, dialect->binary(gen, INTEGER_ADD, word, high), 32, false);
    }
    Operand shifted = dialect->binary(gen, INTEGER_SHIFT_RIGHT, word, constant_bits(32, 3));
    return dialect->multiply_add(gen, word, shifted, word);
}

static void add_to_hash_sum(Generator *gen, const Cell *cell, Operand word) {
    gen->dialect->atomic(
        gen, &(AtomicAccess){ATOMIC_ADD, word.type, cell->hash_sum, cell->atomic.sharing, word});
}

static Operand draw_operand(Generator *gen, const Cell *cell) {
    const Dialect *dialect = gen->dialect;
    const AtomicAccess *atomic = &cell->atomic;
    bool is_fixed = cell->use == USE_SAME_OPERANDS;
    if (!is_float_op(atomic->op))
        return is_fixed ? atomic->value : pool_operand(gen, atomic->type->bits);
    Operand whole = is_fixed ? storage_scalar(gen) : pool_integer(gen, 32);
    whole = dialect->binary(gen, INTEGER_AND, whole, constant_bits(32, cell->whole_mask));
    return dialect->whole_float(gen, atomic->type, whole);
}

static void change_own_bit(Generator *gen, AtomicAccess atomic) {
    const Dialect *dialect = gen->dialect;
    uint32_t bits = atomic.type->bits;
    Operand position = storage_grid_index(gen);
    if (position.kind == OPERAND_CONSTANT)
        position = constant_bits(bits, position.bits);
    else if (bits != 32)
        position = dialect->resize(gen, position, bits, false);
    Operand bit = dialect->binary(gen, INTEGER_SHIFT_LEFT, constant_bits(bits, 1), position);
    atomic.value = bit;
    if (atomic.op == ATOMIC_AND)
        atomic.value = dialect->binary(gen, INTEGER_XOR, bit, constant_bits(bits, UINT64_MAX));
    Operand old = dialect->atomic(gen, &atomic);
    pool_taint(gen);
    pool_add(gen, dialect->binary(gen, INTEGER_AND, old, bit));
}

/* It starts from a guess, because a plain load would race with the other threads. */
static void retry_until_swapped(Generator *gen, AtomicAccess atomic, IntegerOp arithmetic) {
    const Dialect *dialect = gen->dialect;
    Operand operand = atomic.value;
    uint32_t guess = dialect->add_slot(gen, atomic.type);
    uint32_t retry = block_add(gen), done = block_add(gen);
    dialect->write_slot(gen, guess, atomic.expected);
    dialect->jump(gen, retry);
    gen->block = retry;
    atomic.expected = dialect->read_slot(gen, guess);
    atomic.value = dialect->binary(gen, arithmetic, atomic.expected, operand);
    Operand old = dialect->atomic(gen, &atomic);
    Operand failed = dialect->compare(gen, RELATION_NOT_EQUAL, old, atomic.expected);
    dialect->write_slot(gen, guess, old);
    dialect->branch(gen, failed, false, retry, done);
    gen->block = done;
}

static void update_cell(Generator *gen, const Cell *cell) {
    const Dialect *dialect = gen->dialect;
    AtomicAccess atomic = cell->atomic;
    note_feature(gen, FEATURE_ATOMICS);
    step_begin(gen);
    if (cell->use == USE_OWN_BIT) {
        change_own_bit(gen, atomic);
        return;
    }
    atomic.value = draw_operand(gen, cell);
    if (cell->use == USE_RETRY_LOOP) {
        retry_until_swapped(gen, atomic, cell->arithmetic);
        return;
    }
    Operand old = dialect->atomic(gen, &atomic);
    if (cell->use == USE_COMMUTING)
        return;
    Operand hash = hash_of(gen, old);
    if (cell->use == USE_HASH_DIFFERENCES) {
        Operand next = dialect->binary(gen, cell->arithmetic, old, atomic.value);
        hash = dialect->binary(gen, INTEGER_SUB, hash_of(gen, next), hash);
    }
    add_to_hash_sum(gen, cell, hash);
}

/* Cells lie side by side, so that narrow ones share a word. */
static void allocate(Cells *cells, AccessSite *ref) {
    ref->offset = (uint32_t)align_up(cells->size, MAX_OF(ref->size, 1));
    cells->size = ref->offset + ref->size;
}

static void contend_in_global(Generator *gen) {
    enum { MOST_PER_CELL = 2 * WIDEST_CELL + HASH_SUM_BYTES };
    Cells *cells = gen->cells;
    bool has_room =
        cells->size + MOST_PER_CELL <= GLOBAL_CELL_BYTES && cells->reusable_count < MAX_REUSABLE;
    if (cells->reusable_count && (!has_room || chance(gen, gen_policy.atomics.earlier_cell))) {
        const Cell *earlier = &cells->reusable[random_below(gen->random, cells->reusable_count)];
        if (use_fits(gen, earlier))
            update_cell(gen, earlier);
        return;
    }
    Cell cell;
    if (!has_room || !draw_cell(gen, SPACE_GLOBAL, &cell))
        return;
    allocate(cells, &cell.atomic.ref);
    allocate(cells, &cell.hash_sum);
    memcpy(cells->initial + cell.atomic.ref.offset, cell.initial, cell.atomic.ref.size);
    /* A float cell has room for one statement's operands only. */
    if (!is_float_op(cell.atomic.op))
        cells->reusable[cells->reusable_count++] = cell;
    update_cell(gen, &cell);
}

/* Writes `bytes` to a cell, or with NULL reads it into the pool, at most 64 bits at a time. */
static void transfer_cell(Generator *gen, AccessSite ref, const uint8_t *bytes) {
    AccessSite part = ref;
    part.size = part.align = MIN_OF(ref.size, sizeof(uint64_t));
    for (uint32_t at = 0; at < ref.size; at += part.size) {
        uint64_t value = 0;
        part.offset = ref.offset + at;
        if (bytes) {
            memcpy(&value, bytes + at, part.size);
            gen->dialect->store(gen, &part, constant_bits(8 * part.size, value));
        } else {
            pool_add_folded(gen, gen->dialect->load(gen, &part));
        }
    }
}

static void contend_in_shared(Generator *gen) {
    static const uint8_t zeros[HASH_SUM_BYTES];
    const Dialect *dialect = gen->dialect;
    Cell cell;
    if (!draw_cell(gen, SPACE_SHARED, &cell))
        return;
    AccessSite *ref = &cell.atomic.ref;
    ref->offset = ref->size * random_below(gen->random, WIDEST_CELL / ref->size);
    cell.hash_sum.offset = WIDEST_CELL;
    note_feature(gen, FEATURE_BARRIERS);

    Operand first = constant_bits(32, random_below(gen->random, dim3_volume(gen->block_size)));
    Conditional conditional = conditional_begin(
        gen, dialect->compare(gen, RELATION_EQUAL, storage_block_index(gen), first));
    /* A compiler may update a narrow cell through the word around it. */
    if (ref->size < HASH_SUM_BYTES) {
        AccessSite word = {ref->pointer, ref->space, ref->offset / HASH_SUM_BYTES * HASH_SUM_BYTES,
                           HASH_SUM_BYTES};
        transfer_cell(gen, word, zeros);
    }
    transfer_cell(gen, *ref, cell.initial);
    transfer_cell(gen, cell.hash_sum, zeros);
    conditional_end(gen, &conditional);
    dialect->barrier(gen);

    if (chance(gen, gen_policy.atomics.some_threads_only)) {
        step_begin(gen);
        conditional = conditional_begin(gen, pool_condition(gen));
        update_cell(gen, &cell);
        conditional_end(gen, &conditional);
    } else {
        update_cell(gen, &cell);
    }
    dialect->barrier(gen);

    step_begin_uniform(gen);
    transfer_cell(gen, *ref, NULL);
    transfer_cell(gen, cell.hash_sum, NULL);
    dialect->barrier(gen);
}

void atomics_contend(Generator *gen) {
    if (gen->cells->shared.kind != OPERAND_NONE && flow_is_uniform(gen) &&
        chance(gen, gen_policy.atomics.shared_cell))
        contend_in_shared(gen);
    else
        contend_in_global(gen);
}

static bool draw_private(Generator *gen, AtomicAccess *atomic) {
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        *atomic = (AtomicAccess){.op = random_below(gen->random, ATOMIC_OP_COUNT)};
        atomic->type = draw_integer_type(gen);
        Space space = chance(gen, 50) ? SPACE_SHARED : SPACE_GLOBAL;
        if (!is_float_op(atomic->op) &&
            gen->dialect->has_atomic(gen, atomic->op, atomic->type, space) &&
            storage_private_ref(gen, space, atomic->type->bits / 8, &atomic->ref))
            return true;
    }
    return false;
}

void atomics_private(Generator *gen) {
    AtomicAccess atomic;
    if (!draw_private(gen, &atomic))
        return;
    uint32_t bits = atomic.type->bits;
    note_feature(gen, FEATURE_PRIVATE_ATOMICS);
    step_begin_varying(gen);
    if (atomic.op != ATOMIC_LOAD)
        atomic.value = pool_operand(gen, bits);
    if (atomic.op == ATOMIC_COMPARE_EXCHANGE)
        atomic.expected = bits <= 64 && chance(gen, 50) ? gen->dialect->load(gen, &atomic.ref)
                                                        : pool_operand(gen, bits);
    atomic.wants_old = atomic.op == ATOMIC_LOAD || (atomic.op != ATOMIC_STORE &&
                                                    chance(gen, gen_policy.atomics.uses_old_value));
    Operand old = gen->dialect->atomic(gen, &atomic);
    if (atomic.wants_old)
        pool_add(gen, old);
}
