/* context.h: the state of one kernel's generation, and the services that a dialect calls.
 *
 * The pool is the set of values that may be used at this point; each may hold any bits. To fold a
 * value is to make it reach the output, by a store or through a checksum. The shared code folds
 * every value that nothing took, and some others.
 *
 * A step is one instruction or idiom, with what prepares its operands. A value is uniform if it is
 * the same in the whole block. A step's results count as uniform unless it took a value that is
 * not, so a dialect that makes them vary by other means (a lane index, a shuffle) calls pool_taint
 * first. */
#ifndef LANESMITH_GENERATOR_CONTEXT_H
#define LANESMITH_GENERATOR_CONTEXT_H
#include "generator/dialect.h"
#include "generator/policy.h"

typedef struct Pool Pool;
typedef struct FlowState FlowState;
typedef struct Storage Storage;
typedef struct Cells Cells;
typedef struct Formulas Formulas;

/* The probabilities that each kernel draws for itself, in percent. */
typedef struct Style {
    uint32_t constants; /* of operands */
    uint32_t recency;   /* the chance that a search of the pool stops at each newer value */
    uint32_t refolds;   /* of values that are folded into the output although they have a use */
    uint32_t uniform;   /* of steps that take only uniform values */
    uint32_t stores;    /* of folds that get an output word of their own */
} Style;

struct Generator {
    Arena *arena;   /* the kernel's */
    Arena *scratch; /* freed when the kernel is done */
    Random *random;
    const Dialect *dialect;
    void *state; /* the dialect's */
    Module *module;
    uint32_t compiler_major, newest_ptx; /* as in GeneratorOptions */
    bool for_nvvm, for_source;           /* likewise */
    WorkaroundSet workarounds;           /* those that the compiler needs */
    uint32_t function, block;            /* where instructions go */
    uint32_t emitted; /* instructions so far; a dialect may add to it for a costly one */
    const StepFilter *filter;
    FeatureMix mix;
    FeatureSet used;
    Style style;
    Dim3 grid_size, block_size;
    bool moves_32_bytes; /* set by begin_module if load_any and store_any can, in global memory */
    /* The shared code's own. */
    uint64_t recent_constants[4]; /* constants drawn lately */
    Pool *pool;
    FlowState *flow;
    Storage *storage;
    Cells *cells;
    Formulas *formulas;
};

static inline bool has_feature(const Generator *gen, Feature feature) {
    return gen->mix.enabled & FEATURE_BIT(feature);
}
static inline void note_feature(Generator *gen, Feature feature) {
    gen->used |= FEATURE_BIT(feature);
}
static inline bool chance(Generator *gen, uint32_t percent) {
    return random_percent(gen->random, percent);
}
/* Whether to take this chance of a construct. It draws only if a known bug makes that rare. */
static inline bool may_generate(Generator *gen, Construct construct) {
    uint32_t rate = workarounds_rate(gen->workarounds, construct, FULL_PERCENT);
    return rate == FULL_PERCENT || (rate > 0 && chance(gen, rate));
}
/* For a construct that a kernel has either freely or not at all. */
static inline bool is_left_out(const Generator *gen, Construct construct) {
    return workarounds_rate(gen->workarounds, construct, FULL_PERCENT) == 0;
}
static inline Function *current_function(const Generator *gen) {
    return &gen->module->functions.items[gen->function];
}
static inline uint32_t block_add(Generator *gen) {
    return function_add_block(gen->module, current_function(gen), NULL);
}
static inline void instr_append(Generator *gen, Instr instr) {
    LIST_PUSH(gen->arena, &current_function(gen)->blocks.items[gen->block].instrs, instr);
    gen->emitted++;
}
static inline Operand constant_bits(uint32_t bits, Uint128 value) {
    return operand_constant(type_bits(bits), value);
}

typedef bool TypeFilter(const Type *type, const void *context);

/* `value` is a variable, of any type that the dialect can digest. */
void pool_add(Generator *gen, Operand value);
/* Adds a value that is never folded, so it reaches the output only if something takes it. */
void pool_add_unfolded(Generator *gen, Operand value);
/* Marks the current step's results as not uniform. */
void pool_taint(Generator *gen);
/* Until pool_reveal, only the values added in between can be taken, and there is no input.
 * The first of them must be an integer. */
void pool_hide(Generator *gen);
void pool_reveal(Generator *gen);
/* A variable, most likely a recent one; OPERAND_NONE if the pool has none that fits. */
Operand pool_take(Generator *gen, const Type *type);
Operand pool_take_if(Generator *gen, TypeFilter *fits, const void *context);
/* A variable of that width, converted from another value if need be. */
Operand pool_integer(Generator *gen, uint32_t bits);
/* The same, or as often as the style says, a constant. */
Operand pool_operand(Generator *gen, uint32_t bits);
Operand pool_condition(Generator *gen);
/* 16, 32 or 64, as the mix allows. */
uint32_t draw_width(Generator *gen);

/* Favours 0, 1, all ones, the signed limits, powers of two, masks, and earlier draws. */
uint64_t edge_integer(Generator *gen, uint32_t bits);
/* A shift count or bit position from 0 to `width`, favouring the ends and whole bytes. */
uint32_t edge_position(Generator *gen, uint32_t width);

/* `size` input bytes that hold edge values of `format`, if the launch has such a buffer, and
 * other input if not. False where the function has no input; take from the pool then. */
bool float_input(Generator *gen, FloatFormat format, uint32_t size, AccessSite *ref);

#endif
