/* instruction.h: a decoded SASS instruction, and the type of a row of the opcode table. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_INSTRUCTION_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_INSTRUCTION_H
#include "core/base/text.h"
#include "runners/emulators/sass/decode/modifier.h"
#include "runners/machine/listing/uses.h"

enum {
    SASS_MAX_OPERANDS = 10,
    SASS_MAX_SOURCES = 5,
    SASS_MAX_CONDITIONS = 3,
    SASS_MAX_FLAGS = 2,
    SASS_MAX_TYPES = 3,

    SASS_WARP_SIZE = 32,
    SASS_NUMBERED_REGISTERS = 255,
    SASS_RESUME_PC = 256, /* the pair Rpc, which ptxas borrows for short spills */
    /* Uniform registers and predicates are numbered after the ordinary ones. */
    SASS_FIRST_UNIFORM = SASS_RESUME_PC + 2,
    SASS_REGISTER_COUNT = SASS_FIRST_UNIFORM + SASS_NUMBERED_REGISTERS,
    SASS_WIDEST_OPERAND = 16, /* registers */
    /* A wide operand may start at the last register. */
    SASS_REGISTER_SLOTS = SASS_REGISTER_COUNT + SASS_WIDEST_OPERAND,
    SASS_NO_REGISTER = UINT16_MAX, /* RZ and URZ */
    SASS_TRUE_PREDICATE = 7,       /* PT; UPT is the same */
    SASS_FIRST_UNIFORM_PREDICATE = 8,
    SASS_PREDICATE_COUNT = 2 * SASS_FIRST_UNIFORM_PREDICATE,
    SASS_CONVERGENCE_BARRIERS = 16,
    SASS_CONSTANT_BANKS = 18,
};

typedef enum SassOperandKind {
    SASS_REGISTER,       /* `index` */
    SASS_PREDICATE,      /* `index` */
    SASS_PREDICATE_FILE, /* PR or UPR: `index` is its first predicate */
    SASS_BARRIER,        /* B0 to B15: `value` */
    SASS_SPECIAL,        /* `value` is a SassSpecial */
    SASS_IMMEDIATE,      /* `value` */
    SASS_DECIMAL,        /* `value` is a double's bits, until a shape gives it a format */
    SASS_CONSTANT,       /* c[bank][index + uniform_index + value] */
    SASS_ADDRESS,        /* [index * scale + uniform_index + value] */
    SASS_LABEL,          /* `value` is a code address */
    SASS_VARIABLE,       /* the address of byte `value` of the global section `index` */
} SassOperandKind;

/* What is printed around a source operand. */
typedef enum SassSourceModifier {
    SASS_NEGATED = 1 << 0,  /* -x */
    SASS_INVERTED = 1 << 1, /* ~x, or !p */
    SASS_ABSOLUTE = 1 << 2, /* |x| */
} SassSourceModifier;

/* The special registers. */
typedef enum SassSpecial {
    SASS_SPECIAL_ZERO,
    SASS_THREAD_X,
    SASS_THREAD_Y,
    SASS_THREAD_Z,
    SASS_BLOCK_X,
    SASS_BLOCK_Y,
    SASS_BLOCK_Z,
    SASS_LANE,
    SASS_LANE_EQUAL,
    SASS_LANES_BELOW,
    SASS_LANES_UP_TO,
    SASS_LANES_ABOVE,
    SASS_LANES_FROM,
    SASS_SHARED_WINDOW_HIGH,
    SASS_CLOCK,
} SassSpecial;

/* The suffixes that an operand may carry, by where they are allowed. */
typedef enum SassSuffixGroup {
    SASS_NO_SUFFIX,
    SASS_PART,       /* .B1, .H1 */
    SASS_HALVES,     /* .H0_H0 */
    SASS_FLOAT_PAIR, /* .F32x2.HI_LO */
    SASS_ONE_FLOAT,  /* .F32: it stands for both floats of a pair, or for both halves */
    SASS_SIGN,       /* .SIGN */
    SASS_KEPT_BITS,  /* .24: what a packing keeps of its last source */
    SASS_LAYOUT,     /* .ROW */
} SassSuffixGroup;

/* Rebuilds a value from two fields of `width` bits; a width of 0 leaves it alone. */
typedef struct SassSwizzle {
    uint8_t width, low_from, high_from;
} SassSwizzle;

/* How an operand reaches the row's eval function. A condition is a predicate that the instruction
 * reads, and a flag is one that it writes. */
typedef enum SassRole {
    SASS_ROLE_SOURCE,    /* read into the lane's a, b, c, d, e */
    SASS_ROLE_CONDITION, /* read into the lane's p, q, r */
    SASS_ROLE_RESULT,    /* written from the lane's result */
    SASS_ROLE_FLAG,      /* written from the lane's flags */
    SASS_ROLE_DIRECT,    /* not at all: the function reads or writes it itself */
} SassRole;

/* What decides how many consecutive registers an operand covers. */
typedef enum SassExtent {
    SASS_EXTENT_TYPE,     /* one, or two if it is wide */
    SASS_EXTENT_ACCESS,   /* the size of the load or store */
    SASS_EXTENT_QUAD,     /* four */
    SASS_EXTENT_TILES,    /* one for each tile */
    SASS_EXTENT_FRAGMENT, /* a lane's share of a matrix in a product */
} SassExtent;

typedef struct SassOperand {
    SassOperandKind kind;
    SassRole role;
    SassSuffixGroup suffix;
    SassSwizzle swizzle;
    uint8_t slot;      /* among the operands of its role */
    uint8_t modifiers; /* SassSourceModifier */
    uint8_t use;       /* UseKind */
    uint8_t extent;    /* SassExtent */
    uint8_t bank, scale;
    bool is_wide;         /* 64 bits: a register pair, or such a base in an address */
    bool has_narrow_base; /* [R2.U32+UR4] */
    bool is_absent;       /* optional, and left out */
    bool is_truncated;    /* a float, which is rounded toward zero to a half before its swizzle */
    bool needs_adjusting; /* it has a swizzle, `cleared` or `flipped`; they apply in that order */
    uint16_t index, uniform_index;
    uint16_t
        descriptor; /* of an address: the pair in desc[...], whose cache policy changes no value */
    uint64_t value;
    uint64_t cleared, flipped; /* the sign bits that |x| and -x act on */
} SassOperand;

typedef struct SassMachine SassMachine;
typedef struct SassLane SassLane;

/* How a row uses the result of a block's reduction, which no operand names. */
typedef enum SassReductionUse {
    SASS_IGNORES_REDUCTION,
    SASS_READS_REDUCTION,
    SASS_WRITES_REDUCTION,
} SassReductionUse;

/* A row of the opcode table. An opcode has several where its modifiers change its operands or its
 * semantics. A uniform opcode, such as UIADD3, uses the rows of the one without the U. */
typedef struct SassOpcode {
    const char *name;      /* with the modifiers that select this row: "IMAD.WIDE" */
    const char *operands;  /* classes from shape.c; a "?" makes one optional */
    const char *modifiers; /* the others that it accepts; in brackets if they change no value */
    /* The default types of result and source. Modifiers that name types replace them in order. In a
     * conversion between float and integer, a lone one replaces the default of its own kind. */
    SassTypeId types[2];
    /* The semantics: at most one of these is set, and a row with neither does nothing. */
    void (*eval)(SassMachine *machine, SassLane *lane); /* called for each active lane */
    void (*eval_warp)(SassMachine *machine);            /* called once */
    /* What it does besides reading and writing its operands. */
    unsigned memory; /* a set of MemoryUse */
    ControlFlow flow;
    SassReductionUse reduction;
} SassOpcode;

typedef struct SassInstruction {
    const SassOpcode *opcode; /* NULL if it is not modelled */
    const char *problem;      /* then, which part is not */
    Bytes text;
    uint32_t offset;
    uint8_t guard; /* a predicate */
    bool guard_inverted;
    bool is_uniform;
    uint8_t true_orders; /* of a comparison, as in SassModifierEffect */
    Rounding rounding;
    bool has_modifier[MOD_COUNT];
    const SassType *types[SASS_MAX_TYPES]; /* the second is the first if there is only one */
    const SassOperand *operands;           /* one for each class of the row */
    uint8_t operand_count;
    uint8_t source_positions[SASS_MAX_SOURCES]; /* in `operands`, by slot */
} SassInstruction;

#endif
