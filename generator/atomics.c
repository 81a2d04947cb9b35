#include "generator/atomics.h"

#include <string.h>

#include "generator/flow.h"
#include "generator/pool.h"
#include "generator/storage.h"

enum {
    WIDEST_CELL = 16,
    TALLY_BYTES = 4,
    GLOBAL_CELL_BYTES = 96,
    SHARED_CELL_BYTES = 2 * WIDEST_CELL,
    MAX_CONTESTS = 8,
    FIRST_FLOAT_BOUND = 8, /* a float cell starts as a whole number below this */
    ATTEMPTS = 64,
};

typedef enum Pattern {
    /* Any operands, of operations that commute. Nothing is returned. */
    PATTERN_COMMUTING,
    /* Any operation, always with the same operands. The cell then passes through the same
     * values in every order, so a sum over the returned values is fixed. */
    PATTERN_SAME_OPERANDS,
    /* Each thread changes its own bit, and looks at that bit alone. */
    PATTERN_OWN_BIT,
    /* The sum of hash(new) - hash(old) is hash(final) - hash(first). */
    PATTERN_TELESCOPE,
    /* A commuting operation, built from compare-and-swap. */
    PATTERN_RETRY_LOOP,
    PATTERN_COUNT
} Pattern;

typedef struct Contest {
    Pattern pattern;
    Atomic atomic;        /* with the constant operands of PATTERN_SAME_OPERANDS */
    IntegerOp arithmetic; /* what the operation does, in the last two patterns */
    Place tally;          /* where hashes of returned values are summed; size 0 for none */
    uint32_t whole_mask;  /* keeps a float operand small enough for every sum to be exact */
    uint8_t initial[WIDEST_CELL];
} Contest;

struct Cells {
    Operand global, shared;
    uint8_t initial[GLOBAL_CELL_BYTES];
    uint32_t size;
    Contest contests[MAX_CONTESTS]; /* those in global memory that more statements may join */
    uint32_t contest_count;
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

/* Sets the operation, and its meaning where the pattern needs that. */
static void draw_operation(Generator *gen, Contest *contest) {
    static const struct {
        AtomicOp op;
        IntegerOp arithmetic;
    } simple[] = {{ATOMIC_AND, INTEGER_AND},
                  {ATOMIC_OR, INTEGER_OR},
                  {ATOMIC_XOR, INTEGER_XOR},
                  {ATOMIC_ADD, INTEGER_ADD},
                  {ATOMIC_SUB, INTEGER_SUB}};
    enum { BITWISE_COUNT = 3 };
    AtomicOp *op = &contest->atomic.op;
    uint32_t index = random_below(
        gen->random, contest->pattern == PATTERN_OWN_BIT ? BITWISE_COUNT : COUNT_OF(simple));
    contest->arithmetic = simple[index].arithmetic;
    switch (contest->pattern) {
    case PATTERN_COMMUTING:
        do
            *op = random_below(gen->random, ATOMIC_EXCHANGE);
        while (*op == ATOMIC_INCREMENT || *op == ATOMIC_DECREMENT);
        break;
    case PATTERN_SAME_OPERANDS: *op = random_below(gen->random, ATOMIC_LOAD); break;
    case PATTERN_RETRY_LOOP: *op = ATOMIC_COMPARE_EXCHANGE; return;
    default: *op = simple[index].op; return;
    }
    if ((gen->mix.enabled & FEATURES_FLOATS) && chance(gen, 40))
        *op = random_between(gen->random, ATOMIC_FLOAT_ADD, ATOMIC_FLOAT_MAX);
}

static bool draw_float_contents(Generator *gen, Contest *contest) {
    const Type *type = contest->atomic.type;
    FloatFormat format = type_scalar(type)->format;
    uint32_t width = float_width(format) / 8;
    uint64_t room = low_mask(MIN_OF(float_mantissa_bits(format) + 1, 24)) - FIRST_FLOAT_BOUND;
    uint64_t largest = room / ((uint64_t)thread_count(gen) * flow_repeats(gen));
    contest->whole_mask = (uint32_t)low_mask(63 - count_leading_zeros(largest + 1, 64));
    for (uint32_t at = 0; at < type->bits / 8; at += width) {
        uint32_t whole = random_below(gen->random, FIRST_FLOAT_BOUND);
        uint64_t bits = float_from_integer(format, FLOAT_IEEE, whole, false);
        memcpy(contest->initial + at, &bits, width);
    }
    return contest->whole_mask > 0;
}

static void draw_integer_contents(Generator *gen, Contest *contest) {
    Atomic *atomic = &contest->atomic;
    uint32_t bits = atomic->type->bits;
    Uint128 first = chance(gen, 50) ? edge_integer(gen, bits) : random_next(gen->random);
    memcpy(contest->initial, &first, bits / 8);
    atomic->expected = constant_bits(bits, first);
    atomic->value = constant_bits(bits, chance(gen, 40) ? 1 : edge_integer(gen, bits));
}

static bool pattern_fits(const Generator *gen, const Contest *contest) {
    uint32_t bits = contest->atomic.type->bits;
    switch (contest->pattern) {
    case PATTERN_OWN_BIT: return bits <= 64 && thread_count(gen) <= bits;
    case PATTERN_TELESCOPE: return bits <= 64;
    /* In lockstep, each turn of the loop lets only one thread through. */
    case PATTERN_RETRY_LOOP: return bits <= 64 && flow_repeats(gen) == 1;
    default: return true;
    }
}

static bool draw_contest(Generator *gen, Space space, Contest *contest) {
    static const uint32_t weights[PATTERN_COUNT] = {10, 10, 2, 2, 2};
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        *contest = (Contest){.pattern = random_weighted(gen->random, weights, PATTERN_COUNT)};
        Atomic *atomic = &contest->atomic;
        draw_operation(gen, contest);
        atomic->type = is_float_op(atomic->op) ? draw_float_type(gen) : draw_integer_type(gen);
        if (!atomic->type || !pattern_fits(gen, contest) ||
            !gen->dialect->has_atomic(gen, atomic->op, atomic->type, space))
            continue;
        if (!is_float_op(atomic->op))
            draw_integer_contents(gen, contest);
        else if (!draw_float_contents(gen, contest))
            continue;
        bool is_shared = space == SPACE_SHARED;
        Operand cells = is_shared ? gen->cells->shared : gen->cells->global;
        uint32_t size = atomic->type->bits / 8;
        atomic->place = (Place){cells, space, .size = size, .align = size};
        atomic->sharing = is_shared || gen->grid_size.x == 1 ? SHARING_BLOCK : SHARING_GRID;
        atomic->wants_old = contest->pattern != PATTERN_COMMUTING;
        if (contest->pattern == PATTERN_SAME_OPERANDS || contest->pattern == PATTERN_TELESCOPE)
            contest->tally = (Place){cells, space, .size = TALLY_BYTES, .align = TALLY_BYTES};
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

static void add_to_tally(Generator *gen, const Contest *contest, Operand word) {
    gen->dialect->atomic(
        gen, &(Atomic){ATOMIC_ADD, word.type, contest->tally, contest->atomic.sharing, word});
}

static Operand draw_operand(Generator *gen, const Contest *contest) {
    const Dialect *dialect = gen->dialect;
    const Atomic *atomic = &contest->atomic;
    bool is_fixed = contest->pattern == PATTERN_SAME_OPERANDS;
    if (!is_float_op(atomic->op))
        return is_fixed ? atomic->value : pool_operand(gen, atomic->type->bits);
    Operand whole = is_fixed ? storage_scalar(gen) : pool_integer(gen, 32);
    whole = dialect->binary(gen, INTEGER_AND, whole, constant_bits(32, contest->whole_mask));
    return dialect->whole_float(gen, atomic->type, whole);
}

static void change_own_bit(Generator *gen, Atomic atomic) {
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
static void retry_until_swapped(Generator *gen, Atomic atomic, IntegerOp arithmetic) {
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

static void take_part(Generator *gen, const Contest *contest) {
    const Dialect *dialect = gen->dialect;
    Atomic atomic = contest->atomic;
    note_feature(gen, FEATURE_ATOMICS);
    step_begin(gen);
    if (contest->pattern == PATTERN_OWN_BIT) {
        change_own_bit(gen, atomic);
        return;
    }
    atomic.value = draw_operand(gen, contest);
    if (contest->pattern == PATTERN_RETRY_LOOP) {
        retry_until_swapped(gen, atomic, contest->arithmetic);
        return;
    }
    Operand old = dialect->atomic(gen, &atomic);
    if (contest->pattern == PATTERN_COMMUTING)
        return;
    Operand hash = hash_of(gen, old);
    if (contest->pattern == PATTERN_TELESCOPE) {
        Operand next = dialect->binary(gen, contest->arithmetic, old, atomic.value);
        hash = dialect->binary(gen, INTEGER_SUB, hash_of(gen, next), hash);
    }
    add_to_tally(gen, contest, hash);
}

/* Cells lie side by side, so that narrow ones share a word. */
static void allocate(Cells *cells, Place *place) {
    place->offset = (uint32_t)align_up(cells->size, MAX_OF(place->size, 1));
    cells->size = place->offset + place->size;
}

static void contend_in_global(Generator *gen) {
    enum { MOST_PER_CONTEST = 2 * WIDEST_CELL + TALLY_BYTES };
    Cells *cells = gen->cells;
    bool has_room =
        cells->size + MOST_PER_CONTEST <= GLOBAL_CELL_BYTES && cells->contest_count < MAX_CONTESTS;
    if (cells->contest_count && (!has_room || chance(gen, 25))) {
        const Contest *earlier = &cells->contests[random_below(gen->random, cells->contest_count)];
        if (pattern_fits(gen, earlier))
            take_part(gen, earlier);
        return;
    }
    Contest contest;
    if (!has_room || !draw_contest(gen, SPACE_GLOBAL, &contest))
        return;
    allocate(cells, &contest.atomic.place);
    allocate(cells, &contest.tally);
    memcpy(cells->initial + contest.atomic.place.offset, contest.initial,
           contest.atomic.place.size);
    /* A float cell has room for one statement's operands only. */
    if (!is_float_op(contest.atomic.op))
        cells->contests[cells->contest_count++] = contest;
    take_part(gen, &contest);
}

/* Writes `bytes` to a cell, or with NULL reads it into the pool, at most 64 bits at a time. */
static void transfer_cell(Generator *gen, Place cell, const uint8_t *bytes) {
    Place part = cell;
    part.size = part.align = MIN_OF(cell.size, sizeof(uint64_t));
    for (uint32_t at = 0; at < cell.size; at += part.size) {
        uint64_t value = 0;
        part.offset = cell.offset + at;
        if (bytes) {
            memcpy(&value, bytes + at, part.size);
            gen->dialect->store(gen, &part, constant_bits(8 * part.size, value));
        } else {
            pool_hold(gen, gen->dialect->load(gen, &part));
        }
    }
}

static void contend_in_shared(Generator *gen) {
    static const uint8_t zeros[TALLY_BYTES];
    const Dialect *dialect = gen->dialect;
    Contest contest;
    if (!draw_contest(gen, SPACE_SHARED, &contest))
        return;
    Place *cell = &contest.atomic.place;
    cell->offset = cell->size * random_below(gen->random, WIDEST_CELL / cell->size);
    contest.tally.offset = WIDEST_CELL;
    note_feature(gen, FEATURE_BARRIERS);

    Operand first = constant_bits(32, random_below(gen->random, dim3_volume(gen->block_size)));
    Detour detour =
        detour_begin(gen, dialect->compare(gen, RELATION_EQUAL, storage_block_index(gen), first));
    /* A compiler may update a narrow cell through the word around it. */
    if (cell->size < TALLY_BYTES) {
        Place word = {cell->pointer, cell->space, cell->offset / TALLY_BYTES * TALLY_BYTES,
                      TALLY_BYTES};
        transfer_cell(gen, word, zeros);
    }
    transfer_cell(gen, *cell, contest.initial);
    transfer_cell(gen, contest.tally, zeros);
    detour_end(gen, &detour);
    dialect->barrier(gen);

    if (chance(gen, 40)) {
        step_begin(gen);
        detour = detour_begin(gen, pool_condition(gen));
        take_part(gen, &contest);
        detour_end(gen, &detour);
    } else {
        take_part(gen, &contest);
    }
    dialect->barrier(gen);

    step_begin_uniform(gen);
    transfer_cell(gen, *cell, NULL);
    transfer_cell(gen, contest.tally, NULL);
    dialect->barrier(gen);
}

void atomics_contend(Generator *gen) {
    if (gen->cells->shared.kind != OPERAND_NONE && flow_is_uniform(gen) && chance(gen, 50))
        contend_in_shared(gen);
    else
        contend_in_global(gen);
}

static bool draw_private(Generator *gen, Atomic *atomic) {
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        *atomic = (Atomic){.op = random_below(gen->random, ATOMIC_OP_COUNT)};
        atomic->type = draw_integer_type(gen);
        Space space = chance(gen, 50) ? SPACE_SHARED : SPACE_GLOBAL;
        if (!is_float_op(atomic->op) &&
            gen->dialect->has_atomic(gen, atomic->op, atomic->type, space) &&
            storage_private_place(gen, space, atomic->type->bits / 8, &atomic->place))
            return true;
    }
    return false;
}

void atomics_private(Generator *gen) {
    Atomic atomic;
    if (!draw_private(gen, &atomic))
        return;
    uint32_t bits = atomic.type->bits;
    note_feature(gen, FEATURE_PRIVATE_ATOMICS);
    step_begin_varying(gen);
    if (atomic.op != ATOMIC_LOAD)
        atomic.value = pool_operand(gen, bits);
    if (atomic.op == ATOMIC_COMPARE_EXCHANGE)
        atomic.expected = bits <= 64 && chance(gen, 50) ? gen->dialect->load(gen, &atomic.place)
                                                        : pool_operand(gen, bits);
    atomic.wants_old = atomic.op == ATOMIC_LOAD || (atomic.op != ATOMIC_STORE && chance(gen, 75));
    Operand old = gen->dialect->atomic(gen, &atomic);
    if (atomic.wants_old)
        pool_add(gen, old);
}
