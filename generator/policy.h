/* policy.h: the probabilities that shape a kernel, all in one place.
 * A figure is a percentage, unless its name or comment says that it is a weight or a count. A
 * change to any of them changes which kernel a seed gives.
 *
 * Elsewhere are the weights of single instructions (each dialect's catalogue), the rates that
 * known_bugs.h lowers, and the choices between equivalent spellings or among one instruction's
 * operands, which stand beside their code. */
#ifndef LANESMITH_GENERATOR_POLICY_H
#define LANESMITH_GENERATOR_POLICY_H
#include "generator/dialect.h"

/* How threads update a cell of atomics.h, and what they do with its old values. */
typedef enum CellUse {
    /* Any operands, of operations that commute. Nothing is returned. */
    USE_COMMUTING,
    /* Any operation, always with the same operands. The cell then passes through the same
     * values in every order, so a sum over the returned values is fixed. */
    USE_SAME_OPERANDS,
    /* Each thread changes its own bit, and looks at that bit alone. */
    USE_OWN_BIT,
    /* The sum of hash(new) - hash(old) is hash(final) - hash(first). */
    USE_HASH_DIFFERENCES,
    /* A commuting operation, built from compare-and-swap. */
    USE_RETRY_LOOP,
    CELL_USE_COUNT
} CellUse;

/* The edits of mutation/site.h. */
typedef enum EditKind {
    EDIT_REWIRE,
    EDIT_SWAP,
    EDIT_CONSTANT,
    EDIT_DROP_MODIFIER,
    EDIT_GRAFT_OVER,
    EDIT_GRAFT_BEFORE,
    EDIT_KIND_COUNT
} EditKind;

typedef struct PercentRange {
    uint32_t least, most;
} PercentRange;

typedef struct GenPolicy {
    struct {
        uint32_t percent; /* of kernels whose mix has it */
        uint32_t weight;  /* against the others of its kind */
    } features[FEATURE_COUNT];
    uint32_t feature_doublings; /* each kernel doubles each weight up to so many times */

    /* What each kernel draws its Style from; context.h says what the members mean. */
    struct {
        PercentRange constants, recency, refolds, stores;
        uint32_t uniform[6]; /* one of these */
    } style;

    /* The size of a kernel. */
    struct {
        uint32_t fewest_instructions; /* a count, unless the options give one */
        uint32_t most_instructions;
        uint32_t statements;     /* the rest folds the values that are left at the end */
        uint32_t helper_divisor; /* a helper's statements get one part in so many */
        uint32_t two_helpers;    /* of kernels with calls */
    } size;

    /* Its threads and inputs. Odd launches have fewer edge values. */
    struct {
        uint32_t full_warp_first; /* of blocks that have a partial warp */
        uint32_t two_warps;       /* of blocks whose warps are full */
        uint32_t over_a_warp;     /* of blocks without warp operations */
        uint32_t over_a_warp_with_barriers;
        uint32_t float_word; /* of input words, if the mix has floats */
        uint32_t edge_word;  /* of the other words */
        uint32_t edge_word_if_odd;
        uint32_t edge_scalar; /* of scalar arguments */
        uint32_t edge_scalar_if_odd;
    } launch;

    /* The mix of statements, beside the features' weights. */
    struct {
        uint32_t straight_line_weight;  /* for each level of nesting */
        uint32_t unused_feature_factor; /* on the weight of one not yet used */
        uint32_t longest_run;           /* a count of straight-line steps */
        uint32_t load_first;            /* of those runs */
        uint32_t longest_body;          /* a count of instructions, in a branch or loop */
        uint32_t tiny_body;             /* of bodies */
        uint32_t fold_after;            /* of statements, which keeps few values live */
    } statements;

    /* Control flow that goes forward. */
    struct {
        uint32_t uniform; /* of conditions and switch indices */
        uint32_t has_else;
        uint32_t falls_through; /* of a switch's arms */
        uint32_t returns;       /* of early exits in a loop; the others break or continue */
    } branches;

    struct {
        uint32_t any_width; /* of counters; the others have 32 bits */
        uint32_t computed_trips;
        uint32_t computed_start; /* of the others */
        uint32_t starts_at_zero;
        uint32_t less_than_test; /* where that can stand for "not equal" */
        uint32_t tests_first;
        uint32_t divergent; /* of uniform loops, if the mix has early exits */
    } loops;

    /* The slots that carry values through branches and loops. */
    struct {
        uint32_t uniform;
        uint32_t accumulates; /* of writes; the others replace the value */
        uint32_t read_after;  /* after each branch or loop */
    } carried;

    /* The reuse of values, beside each kernel's Style. */
    struct {
        uint32_t any_age;   /* of searches of the pool, which ignore recency */
        uint32_t converted; /* of integers, although the pool may have their width */
        uint32_t reused_condition;
        uint32_t weight_of_32_bits; /* against those of FEATURE_NARROW and FEATURE_WIDE */
        uint32_t related_constant;  /* of integer constants: a recent one, or near it */
    } values;

    /* Loads and stores. */
    struct {
        uint32_t load; /* of accesses to writable bytes */
        uint32_t computed_index;
        uint32_t unaligned;    /* if the mix has that */
        uint32_t changes_size; /* from one access of a run to the next */
        uint32_t widest;       /* 32 bytes, where the chip can */
        uint32_t helper_has_arrays;
    } memory;

    struct {
        uint32_t brings_barriers;   /* of mixes with atomics, for cells in shared memory */
        uint32_t shared_cell;       /* where that is possible */
        uint32_t some_threads_only; /* of updates of a shared cell */
        uint32_t earlier_cell;      /* of updates of a global cell */
        uint32_t float_cell;        /* if the mix has floats */
        uint32_t uses_old_value;    /* of private atomics */
        uint32_t use_weights[CELL_USE_COUNT];
    } atomics;

    /* The formulas of FEATURE_APPROXIMATIONS. */
    struct {
        uint32_t brings[FEATURE_COUNT]; /* of mixes with it: they get this feature too */
        uint32_t most_steps;            /* a count */
        uint32_t single;                /* of formats: f32, whatever else the mix has */
        uint32_t half_pairs, single_pairs;
        uint32_t earlier_source;
        uint32_t from_input; /* of new values; the others are from the pool */
        uint32_t extreme_input, signed_input;
        uint32_t quantised;              /* of results */
        uint32_t real_product;           /* of matrix products */
        uint32_t weights[REAL_OP_COUNT]; /* REAL_FROM_BITS stands for a store and a load */
    } formulas;

    /* PTX instructions. */
    struct {
        uint32_t repeats_form;          /* of steps: a recent form again */
        uint32_t special_register;      /* of FEATURE_CONVERT's steps */
        uint32_t other_width;           /* of narrow and wide forms, times their feature's weight */
        uint32_t guarded;               /* times FEATURE_PREDICATION's weight */
        uint32_t variable_first;        /* of first sources, which then cannot be constants */
        uint32_t negated;               /* of predicates, as sources and as guards */
        uint32_t constant_position;     /* of shift counts and bit positions */
        uint32_t position_beyond_width; /* of those constants */
        uint32_t constant_divisor;
        uint32_t fresh_float;      /* of float sources, although the pool may have their type */
        uint32_t float_from_input; /* of those */
        uint32_t float_to_bits;    /* of float results, which integer code can then use */
        uint32_t generic_address;
        uint32_t bare_access; /* of loads and stores: no cache operator or the like */
        uint32_t hint_first;  /* of global accesses: a fence or a prefetch */
        uint32_t async_copy;  /* of stores to shared memory */
        uint32_t ordered_atomic_redrawn;
        uint32_t voted_members; /* of warp operations: the lanes with some condition */
        uint32_t tiled_members; /* of the others */
    } ptx;

    struct {
        uint32_t of_float_steps; /* if the mix has idioms */
        uint32_t packed_floats;
        uint32_t stray_source;     /* drawn freely, in place of what the idiom says */
        uint32_t second_use;       /* of inner results */
        uint32_t negative_float;   /* of their constants */
        uint32_t any_step_recency; /* in place of Style.recency */
    } ptx_idioms;

    /* IR instructions. */
    struct {
        uint32_t own_intrinsic;       /* of rows, if the target has some for the feature */
        uint32_t packed_integer_step; /* of FEATURE_PACKED's steps: another feature's, on vectors */
        uint32_t through_phi;         /* of results that are not plain integers */
        uint32_t other_fast_math;     /* of a formula's operations: not the last one's flags */
        uint32_t fresh_operand;       /* of operands; four times that for floats */
        uint32_t fresh_from_input;    /* of such floats and vectors */
        uint32_t variable_first;      /* of rows: that source cannot be a constant */
        uint32_t constant_position;   /* of shift counts, lanes, selectors and exponents */
        uint32_t splat_constant;      /* of vector constants */
        uint32_t promise;             /* of flags and attributes that are known to hold */
        uint32_t range;               /* of intrinsics with a bounded result, before `promise` */
        uint32_t optimised_for_size;  /* of functions */
    } ir;

    struct {
        uint32_t same_as_last;       /* of steps */
        uint32_t scalar_weight;      /* against FEATURE_PACKED's */
        uint32_t usual_width_weight; /* against FEATURE_ODD_WIDTHS' */
        uint32_t byte;               /* of narrow integers */
        uint32_t narrow_elements;    /* of integer vectors */
        uint32_t large;              /* of wide integers and of vectors: both are slow to compile */
    } ir_types;

    /* IR loads, stores and atomics. */
    struct {
        uint32_t generic_address;
        uint32_t hint;        /* volatile or nontemporal */
        uint32_t nontemporal; /* of those */
        uint32_t invariant;   /* of loads of input, before `promise` */
        uint32_t odd_size;    /* of loads, if the mix has odd widths */
        uint32_t intrinsic;   /* masked, or a memset or memcpy */
        uint32_t made_atomic; /* of ordinary accesses, if the mix has atomics */
        uint32_t made_atomic_on_x86;
        uint32_t result_stored_atomically; /* on x86, likewise */
        uint32_t relaxed;                  /* of atomics */
        uint32_t fence_first;
    } ir_memory;
    /* Only in kernels that are printed as C++. */
    struct {
        uint32_t kernels; /* that have aggregates, beyond the usual share */
        uint32_t of_aggregate_steps;
        uint32_t bit_fields, packed;             /* of structs */
        uint32_t call, select;                   /* of a struct's updates */
        uint32_t not_inlined, method, reference; /* of helpers */
        uint32_t member_read;
        uint32_t copy, union_call, padded; /* of unions, and of the members that are read */
        uint32_t part_written, loop;       /* of objects that are read in parts */
        uint32_t plain_selectors;          /* of byte permutations, so that CUDA has an intrinsic */
        uint32_t hip_classes; /* of functions: `nounwind`, which asks for __half and its like */
    } ir_records;

    struct {
        uint32_t of_other_steps; /* if the mix has idioms */
        uint32_t nested;         /* of leaves: another idiom */
        uint32_t second_use;     /* of inner results */
        uint32_t near_miss;      /* of operators, constants and orders of operands */
        uint32_t other_sign;     /* of signed or unsigned choices */
    } ir_idioms;

    struct {
        uint32_t rounds;               /* a count, unless the options give one */
        uint32_t most_edits;           /* a count, in a round */
        uint32_t recency;              /* as in Style, when an edit looks for a variable */
        uint32_t variable_to_constant; /* of EDIT_CONSTANT's tries at a variable */
        uint32_t graft_follows;        /* of a graft's sources, which bring their writer along */
        uint32_t weights[EDIT_KIND_COUNT], crossover_weights[EDIT_KIND_COUNT];
    } mutation;
} GenPolicy;

extern const GenPolicy gen_policy;

#endif
