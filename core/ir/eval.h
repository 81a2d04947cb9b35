/* eval.h: a row's `eval` is its semantics. It is given a step, which is one execution of an
 * instruction with its sources. Most evals are a function from exact bits to exact bits, which
 * ir_evaluate extends to vectors, poison, NaNs, unspecified bits and bounds. */
#ifndef LANESMITH_CORE_IR_EVAL_H
#define LANESMITH_CORE_IR_EVAL_H
#include "core/exec/machine.h"
#include "core/ir/table.h"
#include "core/ir/value.h"

/* A run of IrValues. For an aggregate, only `count` means anything. */
typedef struct IrShape {
    uint32_t count, width;
    FloatFormat format;
    bool is_float;
} IrShape;

/* What the steps of one run share. */
typedef struct IrEnvironment {
    const Arch *arch;
    const Launch *launch;
    const Thread *thread;
    bool clamps_overflow; /* the thread has set AMDGPU's FP16_OVFL */
    BoundsPool *bounds;
    /* Set by a step that cannot go on. */
    RunStatus status;
    const char *cause;
    /* Comparisons that depend on where objects lie can be given the other answer. */
    bool flip_layout, layout_was_compared;
} IrEnvironment;

/* What a `bits` function says of the number that it returns. */
typedef enum IrResultKind {
    IR_RESULT_EXACT,
    IR_RESULT_BOUNDED, /* others are permitted too, which the row's `bounds` gives */
    IR_RESULT_UNSPECIFIED,
    IR_RESULT_POISON,
    IR_RESULT_UNDEFINED
} IrResultKind;

/* An instruction, ready to be evaluated. */
typedef struct IrStep {
    IrEnvironment *env;
    const Instr *instr;
    const IrEval *eval;
    IrFlags flags;
    uint32_t variant, line;
    uint32_t flushed_formats; /* a bit for each FloatFormat whose subnormals may be flushed */
    bool is_plain; /* `bits` alone gives the result of exact operands, unless that is NaN */
    uint32_t source_count;
    uint32_t arity;     /* how many operands `bits` takes */
    uint32_t width;     /* of the first source's elements */
    FloatFormat format; /* likewise */
    IrShape result;
    uint32_t field_count; /* 2 if the result is a pair, which `bits` gives one field at a time */
    IrShape fields[2];
    IrShape shapes[IR_MAX_SOURCES];
    /* These change with each evaluation. */
    const IrValue *sources[IR_MAX_SOURCES];
    IrValue *results;
    uint32_t field;
    IrResultKind result_kind;
    uint64_t other_end; /* of the permitted results, after ir_between */
    bool is_in_case;    /* the sources are one case of a subject (cases.h) */
} IrStep;

enum { IR_MAX_LANES = 64 };

/* The sources of the lanes that meet at a warp operation. */
typedef struct IrWarp {
    uint64_t mask;
    const IrValue *sources[IR_MAX_LANES][IR_MAX_SOURCES];
    struct MatrixFactors *factors; /* core/exec/matrix.h; the lanes share them */
} IrWarp;

typedef enum IrTrait {
    IR_MATH = 1 << 0,   /* a NaN result is some NaN, and subnormals obey the denormal mode */
    IR_ROUNDS = 1 << 1, /* !fpmath permits an error, and a result may be flushed before it rounds */
    IR_MONOTONE = 1 << 2, /* the extremes of the operands' known bits give the result's */
    IR_PACKED = 1 << 3,   /* `bits` takes and gives whole vectors as integers */
    IR_FOLDS = 1 << 4,    /* it is applied in turn to all the elements of the sources */
} IrTrait;

typedef IrValue IrElementFn(IrStep *step, const IrValue *const *in);
typedef BoundsStatus IrBoundsFn(IrStep *step, const Bounds *in, Bounds *result);
typedef bool IrFieldsFn(IrStep *step, const IrValue *const *in, IrValue *result);

/* A row's semantics. It has `bits`, `element` or both; or else `whole` or `lane`. */
struct IrEval {
    /* One element, from exact operands. Bits above the result's width are dropped. */
    Uint128 (*bits)(IrStep *step, const Uint128 *in);
    IrTrait traits;
    /* One element, for a row that knows more than ir_compute would. */
    IrElementFn *element;
    /* What `bits` may give for operands within bounds. eval_bounds.h has the usual ones. */
    IrBoundsFn *bounds;
    /* For a row that moves bits, and is tried first: one element with its operands' fields. No
     * operand is poison or an address. False if the bits do not just move. */
    IrFieldsFn *fields;
    /* All of step->results, from step->sources. */
    void (*whole)(IrStep *step);
    /* The same, for one lane of a warp. */
    void (*lane)(IrStep *step, const IrWarp *warp, uint32_t lane);
};

/* Variants of the rows that the reference runs itself. */
enum { IR_MAY_OVERLAP = 1 };
enum { IR_LIFETIME_END, IR_LIFETIME_START };
enum { IR_IMPLICIT_ARGUMENTS, IR_DISPATCH_PACKET, IR_KERNEL_ARGUMENTS };
enum {
    IR_BARRIER_ALIGNED = 1 << 0,
    IR_BARRIER_COUNTED = 1 << 1,
    IR_BARRIER_ARRIVE = 1 << 2,
    IR_BARRIER_ORDERS = 1 << 3,
    IR_BARRIER_AND = 1 << 4,
    IR_BARRIER_OR = 1 << 5,
    IR_BARRIER_COUNT_TRUE = 1 << 6,
};
/* A warp row's own variant lies below these. With neither mask, the whole warp meets. */
enum { IR_WARP_MASK_FIRST = 1 << 29, IR_WARP_MASK_LAST = 1 << 28, IR_WARP_ORDERS = 1 << 27 };
enum {
    IR_BUFFER_KIND = 3, /* an AccessKind */
    IR_BUFFER_INDEXED = 1 << 2,
    IR_BUFFER_SOURCE = 1 << 3, /* of a load to LDS */
};

/* False if the type is not modelled, or has too many elements. */
bool ir_shape_of(ArchFamily family, const Type *type, IrShape *shape);
/* Fills all but the sources and results. For atomicrmw, the sources are the old value and
 * the operand. False if a type is not modelled. */
bool ir_step_prepare(IrStep *step, IrEnvironment *env, const Instr *instr);
void ir_evaluate(IrStep *step);

/* One element by the row's `bits`, with as much as can be known. */
IrValue ir_compute(IrStep *step, const IrValue *const *in);
/* Applies nnan, ninf and nsz to a value that is passed on unchanged. */
void ir_apply_fast_math(BoundsPool *pool, IrValue *value, FloatFormat format, IrFlags flags,
                        uint32_t line);
/* The result when nothing can be known: poison if an operand is. */
IrValue ir_unknown_result(const IrValue *const *in, uint32_t count, unsigned width, uint32_t line);

/* For `bits` functions to return through. */
static inline Uint128 ir_poison_if(IrStep *step, bool condition, Uint128 result) {
    if (condition)
        step->result_kind = IR_RESULT_POISON;
    return result;
}
static inline Uint128 ir_unspecified_if(IrStep *step, bool condition, Uint128 result) {
    if (condition)
        step->result_kind = IR_RESULT_UNSPECIFIED;
    return result;
}
/* Either result is permitted, and a compiler's output gets the first. Bounds take in what lies
 * between them. Neither is a NaN, unless they are the same. */
static inline Uint128 ir_between(IrStep *step, uint64_t usual, uint64_t other) {
    if (usual != other && !step->env->bounds->is_concrete)
        step->result_kind = IR_RESULT_BOUNDED;
    step->other_end = other;
    return usual;
}
static inline Uint128 ir_undefined(IrStep *step, const char *cause) {
    step->result_kind = IR_RESULT_UNDEFINED;
    step->env->cause = cause;
    return 0;
}

#endif
