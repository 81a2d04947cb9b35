/* table.h: the one list of IR instructions and intrinsics.
 * The reader recognises these rows, the printer spells them, the generator
 * draws from them, and the reference evaluates them. Rows are static. */
#ifndef LANESMITH_IR_TABLE_H
#define LANESMITH_IR_TABLE_H
#include "core/ir/ir.h"

/* What a row is for. Up to IR_FAMILY_CONVERT, rows have no effect but their result. */
typedef enum IrFamily {
    IR_FAMILY_INTEGER,         /* defined for all operands, given no flags and zero immediates */
    IR_FAMILY_INTEGER_PARTIAL, /* unspecified for some operands */
    IR_FAMILY_SHIFT,           /* poison from the width up */
    IR_FAMILY_DIVIDE,          /* undefined for zero, and for INT_MIN / -1 */
    IR_FAMILY_COMPARE,         /* icmp, fcmp, class tests */
    IR_FAMILY_CAST,            /* fptosi and fptoui are poison out of range */
    IR_FAMILY_SELECT,          /* select, freeze */
    IR_FAMILY_VECTOR,          /* elements, shuffles, aggregates */
    IR_FAMILY_REDUCE,          /* llvm.vector.reduce */
    IR_FAMILY_FLOAT,           /* exact, but for the bits of a NaN */
    IR_FAMILY_FLOAT_PARTIAL,   /* unspecified for some operands: minnum, fmuladd, frexp */
    IR_FAMILY_APPROXIMATE,     /* bounded at best */
    IR_FAMILY_CONVERT,         /* a target's own conversions */
    IR_FAMILY_THREAD,          /* ids and sizes */
    IR_FAMILY_MEMORY,
    IR_FAMILY_ATOMIC,
    IR_FAMILY_BARRIER,
    IR_FAMILY_WARP,
    IR_FAMILY_MATRIX,
    IR_FAMILY_CONTROL,
    IR_FAMILY_HINT, /* assumptions, lifetimes, scheduling */
    IR_FAMILY_COUNT,
} IrFamily;

/* How a row is spelt, and what the reference does with it. */
typedef enum IrAction {
    /* Spelt as a call if the name starts with "llvm.". `eval` gives the result. */
    IR_DO_PLAIN,
    IR_DO_BINARY,
    IR_DO_CAST,
    IR_DO_AGGREGATE,
    /* Instructions that the reference runs itself. */
    IR_DO_ADDRESS,
    IR_DO_ALLOCA,
    IR_DO_LOAD,
    IR_DO_STORE,
    IR_DO_UPDATE,
    IR_DO_COMPARE_SWAP,
    IR_DO_FENCE,
    IR_DO_PHI,
    IR_DO_CALL,
    IR_DO_BRANCH,
    IR_DO_SWITCH,
    IR_DO_RETURN,
    IR_DO_UNREACHABLE,
    IR_DO_OPAQUE,
    /* Intrinsics that it runs itself. */
    IR_DO_COPY,
    IR_DO_FILL,
    IR_DO_MASKED_LOAD,
    IR_DO_MASKED_STORE,
    IR_DO_LIFETIME,
    IR_DO_ASSUME,
    IR_DO_TRAP,
    IR_DO_EXIT,
    IR_DO_SPACE_TEST,
    IR_DO_LAUNCH_POINTER,
    IR_DO_MEMORY_BARRIER,
    IR_DO_BARRIER,
    IR_DO_WARP,
    IR_DO_BUFFER,
    IR_DO_LOAD_TO_SHARED,
    IR_DO_TRANSPOSED_LOAD,
    IR_DO_WAIT,
    IR_DO_SET_MODE,
    IR_ACTION_COUNT,
} IrAction;

/* What a row is for, where its family does not say enough to choose among the features. */
typedef enum IrSubfamily {
    IR_SUBFAMILY_NONE,
    IR_SUBFAMILY_MULTIPLY,
    IR_SUBFAMILY_OVERFLOW,
    IR_SUBFAMILY_MIN_MAX,
    IR_SUBFAMILY_LOGIC,
    IR_SUBFAMILY_FUNNEL_SHIFT,
    IR_SUBFAMILY_BITS, /* counts or reorders them */
    IR_SUBFAMILY_THREE_WAY,
    IR_SUBFAMILY_MINIFLOAT, /* tf32, or a float of eight bits or fewer, held in an integer */
    IR_SUBFAMILY_COUNT,
} IrSubfamily;

/* How often the generator draws a row, among those of its feature. */
typedef enum IrFrequency {
    IR_FREQUENCY_USUAL,
    IR_FREQUENCY_COMMON,
    IR_FREQUENCY_UNCOMMON,
    IR_FREQUENCY_RARE,
    IR_FREQUENCY_RAREST,
    IR_FREQUENCY_NEVER,
    IR_FREQUENCY_COUNT,
} IrFrequency;

/* Values of a source for which the result is specified; not always all of them. */
typedef enum IrDomain {
    IR_ANY,
    IR_SHIFT_COUNT,
    IR_DIVISOR,
    IR_SIGNED_DIVISOR,
    IR_ELEMENT_INDEX, /* of the first source */
    IR_UNSIGNED_24,
    IR_SIGNED_24,
    IR_SMALL,         /* a whole number from 1 to 8 */
    IR_SMALL_WHOLE,   /* a whole float from -8 to 7 */
    IR_NAN_SPECIFIED, /* a float whose NaNs have specified bits */
    IR_NOT_NAN,
    IR_NOT_SIGNALLING,
    IR_NONZERO, /* nor a NaN */
    IR_FINITE,
    IR_IN_RANGE, /* of the result, without a sign or with one */
    IR_IN_SIGNED_RANGE,
    IR_SCALE,            /* a normal number near 1 */
    IR_NO_NEGATIVE_ZERO, /* nor a value that could round to it, nor a NaN */
    /* Of immediates. */
    IR_CLEAR,
    IR_IF_NONZERO, /* may be set if the first source is not 0 */
    IR_IF_NOT_LEAST,
    /* Of rows that cross lanes. */
    IR_MEMBER_MASK,  /* the warp's lanes */
    IR_PRESENT_LANE, /* the same in every lane */
    IR_UNIFORM,
    IR_LANE_ADDRESS, /* of a lane that is present */
    IR_PERMUTATION,  /* the address of a lane that no other names */
    IR_CLAMP,        /* keeps a shuffle to the lanes that are present */
    IR_CLAMP_UP,
    IR_SWIZZLE,
    /* These allow any value, and only say which are interesting. */
    IR_BIT_POSITION,
    IR_BYTE_SELECTORS,
    IR_EXPONENT,
    IR_LANE_DISTANCE,
    IR_FEW_VALUES,
} IrDomain;

/* A set of types: some elements, in some shapes. */
typedef enum IrTypeSet {
    IR_I1 = 1 << 0,
    IR_I8 = 1 << 1,
    IR_I16 = 1 << 2,
    IR_I32 = 1 << 3,
    IR_I64 = 1 << 4,
    IR_I128 = 1 << 5,
    IR_HALFWORDS = 1 << 6, /* i48, i80, i96, i112 */
    IR_ODD_WIDTHS = 1 << 7,
    IR_F16 = 1 << 8,
    IR_BF16 = 1 << 9,
    IR_F32 = 1 << 10,
    IR_F64 = 1 << 11,
    IR_POINTER = 1 << 12,
    IR_SCALAR = 1 << 13,
    IR_VECTOR = 1 << 14,
    IR_AGGREGATE = 1 << 15,

    IR_INTEGER = (1 << 8) - 1,
    IR_FLOAT = IR_F16 | IR_BF16 | IR_F32 | IR_F64,
    IR_INTEGERS = IR_INTEGER | IR_SCALAR | IR_VECTOR,
    IR_FLOATS = IR_FLOAT | IR_SCALAR | IR_VECTOR,
    IR_POINTERS = IR_POINTER | IR_SCALAR | IR_VECTOR,
    IR_ANY_TYPE = IR_INTEGERS | IR_FLOATS | IR_POINTERS | IR_AGGREGATE,
} IrTypeSet;

/* A set of architectures. */
typedef enum IrChips {
    IR_X86 = 1 << 0,
    IR_GFX_OTHER = 1 << 1,
    IR_GFX90A = 1 << 2,
    IR_GFX942 = 1 << 3,
    IR_GFX950 = 1 << 4,
    IR_GFX103 = 1 << 5,
    IR_GFX11 = 1 << 6,
    IR_GFX120 = 1 << 7,
    IR_SM75 = 1 << 8,
    IR_SM80 = 1 << 9,
    IR_SM89 = 1 << 10,
    IR_SM90 = 1 << 11,
    IR_SM100 = 1 << 12,
    IR_SM100_SPECIFIC = 1 << 13, /* sm_100 and later, with a suffix */

    IR_CDNA3_UP = IR_GFX942 | IR_GFX950,
    IR_CDNA = IR_GFX90A | IR_CDNA3_UP,
    IR_RDNA3_UP = IR_GFX11 | IR_GFX120,
    IR_RDNA = IR_GFX103 | IR_RDNA3_UP,
    IR_AMD = IR_GFX_OTHER | IR_CDNA | IR_RDNA,
    IR_SM100_UP = IR_SM100 | IR_SM100_SPECIFIC,
    IR_SM90_UP = IR_SM90 | IR_SM100_UP,
    IR_SM89_UP = IR_SM89 | IR_SM90_UP,
    IR_SM80_UP = IR_SM80 | IR_SM89_UP,
    IR_NVIDIA = IR_SM75 | IR_SM80_UP,
    IR_ALL_CHIPS = IR_X86 | IR_AMD | IR_NVIDIA,
} IrChips;

typedef struct IrEval IrEval;

typedef struct IrOp {
    Opcode opcode; /* an intrinsic's name lacks its type suffixes */
    /* "result(sources)", or NULL where the count or types of the sources vary.
     * T, U and V are overloaded types; E is T's element, and B is i1 in T's shape.
     * Others are spelt as in an intrinsic's suffix (i32, v2f16, p4), or {a,b}.
     * "i32:4" is an immediate below 4. A final < or > says that T is narrower or
     * wider than U, = that they are as large, and * that they are unrelated.
     * But for the last two, they have as many elements. */
    const char *signature;
    const IrEval *eval;
    uint32_t variant; /* tells apart the rows that share an eval or an action */
    IrFamily family;
    IrChips chips;
    IrTypeSet types;       /* that T may be; 0 if the row has no T */
    IrTypeSet other_types; /* that U may be */
    IrFlags flags;         /* those that it permits */
    IrAction action;
    uint32_t since;       /* the oldest LLVM known to compile it; 0 for 19 */
    const char *old_name; /* what serves before that, or NULL */
    /* For the generator. */
    const IrDomain *domains; /* one for each source; NULL for what is usual in the family */
    IrSubfamily subfamily;
    IrFrequency frequency;
    bool allows_partial_warp; /* a warp row's domains keep it to the lanes that are present */
} IrOp;

/* The rows of one file of ops/. */
typedef struct IrOpGroup {
    const IrOp *rows;
    uint32_t count;
} IrOpGroup;

/* NULL ends them. Outside core/ir, use ir_op_at. */
extern const IrOpGroup *const ir_op_groups[];

enum { IR_MAX_SOURCES = 9 };

typedef struct IrSignature {
    const Type *result;
    const Type *sources[IR_MAX_SOURCES];
    uint32_t immediate_limits[IR_MAX_SOURCES]; /* a constant below this; 0 for any value */
    uint32_t source_count;
} IrSignature;

uint32_t ir_op_count(void);
RETURNS_NONNULL const IrOp *ir_op_at(uint32_t index);
/* NULL if no row has that name. One hash look-up. */
const IrOp *ir_op_find(const char *name);
/* For a name that the table is known to have. */
RETURNS_NONNULL const IrOp *ir_op(const char *name);
static inline const IrOp *ir_op_of(const Instr *instr) {
    return (const IrOp *)instr->opcode;
}

IrChips ir_chip_of(const Arch *arch);
bool ir_op_is_intrinsic(const IrOp *op);
/* Whether that LLVM (0 for the newest) compiles the row for `arch`. */
bool ir_op_available(const IrOp *op, const Arch *arch, uint32_t llvm_major);
bool ir_type_in(const Type *type, IrTypeSet set);

/* The row's types for a choice of T and U, each NULL if it has none; V is then i64.
 * False if the row does not permit that choice, or has no signature. */
bool ir_op_signature(const IrOp *op, const Type *t, const Type *u, IrSignature *signature);

enum { IR_OVERLOADS = 3 };
/* Finds T, U and V, or NULL, from the types of a use. `result` may be NULL. */
void ir_op_overloads(const IrOp *op, const Type *result, const Operand *sources,
                     const Type *overloads[IR_OVERLOADS]);

#endif
