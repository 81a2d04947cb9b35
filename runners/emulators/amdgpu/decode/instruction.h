/* instruction.h: the opcode table's rows, and decoded instructions.
 * A row gives the types of its operands. Those decide how constants, sub-word
 * selections and modifiers are read, so that one meaning serves every width. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_INSTRUCTION_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_INSTRUCTION_H
#include "core/numeric/floating.h"

enum { WAVE_LANES = 64, REGISTERS_PER_FILE = 256, MAX_RESULTS = 2, MAX_SOURCES = 4 };

/* Scalar registers, by their numbers in the encoding. */
enum {
    GENERAL_SCALARS = 102,
    REGISTER_FLAT_SCRATCH = 102,
    REGISTER_VCC = 106,
    REGISTER_M0 = 124,
    REGISTER_EXEC = 126,
    SCALAR_REGISTERS = 128,
};

/* With indexing on, M0 holds the index and a bit for each source and the result. */
enum { INDEX_MASK = 0xff, INDEX_TARGETS_SHIFT = 12, INDEX_TARGET_RESULT = 3 };

/* The 4 GiB windows through which flat instructions reach LDS and scratch. */
#define SHARED_APERTURE UINT64_C(0x0001000000000000)
#define PRIVATE_APERTURE UINT64_C(0x0002000000000000)

typedef enum GcnOperandType {
    NO_OPERAND,
    I8,
    U16,
    I16,
    U24,
    I24,
    U32,
    I32,
    U64,
    I64,
    B32, /* plain bits, on which the float modifiers act too */
    B64,
    F16,
    BF16,
    F32,
    F64,
    U16X2,
    I16X2,
    F16X2,
    BF16X2,
    B32X2,
    F32X2,
    MASK, /* a bit for each lane */
    ANY,  /* any number of registers, or "off" */
} GcnOperandType;

typedef struct TypeTraits {
    uint8_t bits; /* of one element */
    uint8_t registers;
    bool is_signed, is_float, is_pair;
    FloatFormat format;
} TypeTraits;

extern const TypeTraits gcn_type_traits[];

typedef enum GcnOperandKind {
    GCN_OPERAND_OFF,
    GCN_OPERAND_SCALAR,
    GCN_OPERAND_VECTOR,
    GCN_OPERAND_ACCUMULATOR,
    GCN_OPERAND_CONSTANT,
    GCN_OPERAND_LITERAL,      /* these two become constants once the type is known */
    GCN_OPERAND_INLINE_FLOAT, /* `constant` holds a double */
} GcnOperandKind;

/* What becomes of a result register's bits outside the field that is written. */
typedef enum Rest { REST_ZERO, REST_SIGN, REST_KEEP } Rest;

typedef struct GcnOperand {
    uint64_t constant;
    GcnOperandKind kind;
    GcnOperandType type;
    Rest rest;
    uint8_t first, count; /* registers */
    uint8_t shift, width; /* the field that is read or written; width 0 for the type's own */
    uint8_t high_shift;   /* where a pair's second element comes from */
    bool sign_extends;    /* the field, to 32 bits */
    bool absolute, negate, negate_high;
    bool may_repeat; /* an inline constant for a pair, whose high half the manual does not give */
} GcnOperand;

typedef enum DppKind {
    DPP_NONE,
    DPP_QUAD_PERMUTE,
    DPP_ROW_SHIFT_LEFT,
    DPP_ROW_SHIFT_RIGHT,
    DPP_ROW_ROTATE_RIGHT,
    DPP_WAVE_SHIFT_LEFT,
    DPP_WAVE_SHIFT_RIGHT,
    DPP_WAVE_ROTATE_LEFT,
    DPP_WAVE_ROTATE_RIGHT,
    DPP_ROW_MIRROR,
    DPP_ROW_HALF_MIRROR,
    DPP_BROADCAST_TO_NEXT_ROWS,
    DPP_BROADCAST_IN_ROW,
} DppKind;

/* Data-parallel primitives: the first source comes from another lane. */
typedef struct Dpp {
    DppKind kind;
    uint8_t amount, row_mask, bank_mask;
    bool missing_is_zero; /* otherwise a lane without a source is not written */
} Dpp;

typedef struct GcnOpcode GcnOpcode;
typedef struct Statement Statement;
typedef struct Wave Wave;

/* Independent of its address, so equal encodings share one. */
typedef struct GcnInstruction {
    const GcnOpcode *opcode;
    const char *unsupported; /* what is not modelled, or NULL; if set, only `size` is valid */
    uint32_t first_word;
    uint8_t size, result_count, source_count;
    uint8_t truth_table;
    uint16_t vectors_needed, accumulators_needed; /* the highest that it names, plus one */
    bool clamp;
    int32_t offsets[2];
    Dpp dpp;
    GcnOperand results[MAX_RESULTS], sources[MAX_SOURCES];
} GcnInstruction;

/* One evaluation of a meaning. Sources come extended to 64 bits as their types say. */
typedef struct Lane {
    uint64_t a, b, c;
    bool flag; /* a second result, with YIELDS_FLAG */
    unsigned index;
    unsigned width; /* of the result, or of one element of it */
    FloatFormat format, result_format;
    FloatMode mode;
    Wave *wave;
    const GcnInstruction *instruction;
} Lane;

/* Integer results are exact where they can be; the caller wraps or saturates them. */
typedef uint64_t Meaning(Lane *lane);

/* What the opcodes of one family share. */
typedef struct Form {
    void (*execute)(Wave *wave, const GcnInstruction *instruction);
    uint64_t modifiers; /* the set of those that it models */
    /* Applies modifiers to the instruction. Returns what is not modelled, or NULL. */
    const char *(*bind)(GcnInstruction *instruction, const Statement *statement);
    bool reads_encoding; /* takes symbolic operands, such as vmcnt(0), from `first_word` */
    bool takes_sign_modifiers;
    unsigned queues; /* a bit for each Queue in which it may load behind an earlier load */
} Form;

typedef enum GcnOpcodeFlag {
    ACCUMULATES = 1 << 0,   /* the result's old value is one more source */
    SATURATES = 1 << 1,     /* clamp is modelled for its integer result */
    READS_SCC = 1 << 2,     /* as `c` */
    FLAGS_NONZERO = 1 << 3, /* these three say what goes to SCC, or to a second result */
    FLAGS_OVERFLOW = 1 << 4,
    YIELDS_FLAG = 1 << 5,
    WRITES_EXEC = 1 << 6,
    KEEPS_HALF = 1 << 7,    /* the manual says that a 16-bit result keeps the high half */
    MAY_KEEP_HALF = 1 << 8, /* the manual does not say */
} GcnOpcodeFlag;

struct GcnOpcode {
    const char *name;
    GcnOperandType results[MAX_RESULTS], sources[MAX_SOURCES];
    Meaning *meaning;
    unsigned flags;
    unsigned variant;   /* a parameter of the meaning */
    const void *detail; /* the family's own description of it */
    const Form *form;
};

static inline const TypeTraits *operand_traits(const GcnOperand *operand) {
    return &gcn_type_traits[operand->type];
}

/* The low bits that the type takes, extended to 64 as it says. */
static inline uint64_t extend_as(const TypeTraits *type, uint64_t bits) {
    return type->is_signed ? (uint64_t)sign_extend(bits, type->bits) : bits & low_mask(type->bits);
}

/* Numbers the vector registers and then the accumulators. */
static inline unsigned operand_row(const GcnOperand *operand) {
    return operand->first + (operand->kind == GCN_OPERAND_ACCUMULATOR ? REGISTERS_PER_FILE : 0U);
}

static inline bool operand_is_per_lane(const GcnOperand *operand) {
    return operand->kind == GCN_OPERAND_VECTOR || operand->kind == GCN_OPERAND_ACCUMULATOR;
}

static inline unsigned lane_variant(const Lane *lane) {
    return lane->instruction->opcode->variant;
}

#endif
