/* ops.h: the vocabulary in which the table is written. Private to core/ptx.
 * Each file of this folder holds some rows, the shapes of their operands, and their meaning. */
#ifndef LANESMITH_CORE_PTX_OPS_OPS_H
#define LANESMITH_CORE_PTX_OPS_OPS_H
#include "core/ptx/step.h"

/* Where an operand's type comes from. */
typedef enum TypeRule {
    FIRST, /* of the instruction's types */
    SECOND,
    THIRD,
    FOURTH,
    PRODUCT, /* the first, doubled by .wide */
    PRED,
    B32,
    U32,
    S32,
    B64,
    F32,
} TypeRule;

/* How many items stand in an operand's { } list. */
typedef enum ListRule {
    NO_LIST,
    VECTOR,   /* as .vN or .xN says, if it is there */
    HALVES,   /* of the type's bits */
    QUARTERS, /* likewise */
    MATRIX_A, /* a lane's share of an mma operand */
    MATRIX_B,
    MATRIX_C,
} ListRule;

typedef struct OperandRule {
    PtxRole role;
    TypeRule type;
    ListRule list;
    PtxDomain domain;
    uint32_t low, high;
    PtxSelect select;
    bool may_be_wider, may_be_negated, may_be_named;
} OperandRule;

struct PtxShape {
    OperandRule operands[PTX_MAX_OPERANDS + 1]; /* results first; a zeroed one ends them */
    PtxAction action;
    Effects effects;                                 /* besides those of the action, and of .cc */
    uint64_t (*unspecified_bits)(const Instr *form); /* NULL for none */
};

// clang-format off
#define RESULT(...) {PTX_RESULT, __VA_ARGS__}
#define SOURCE(...) {PTX_SOURCE, __VA_ARGS__}
#define REGISTER(...) {PTX_REGISTER, __VA_ARGS__}
#define ADDRESS(type) {PTX_ADDRESS, type}
#define CONDITION {PTX_REGISTER, PRED, .may_be_negated = true}
#define IMMEDIATE(least, most) {PTX_IMMEDIATE, U32, .domain = PTX_IN_RANGE, .low = (least), .high = (most)}
#define UP_TO(most) {PTX_SOURCE, U32, .domain = PTX_IN_RANGE, .high = (most)}

/* The last arguments are the meaning and, unless every architecture has the row, an SM. */
#define ROW(name, suffixes, shape, family, ...) {{name}, suffixes, &(shape), PTX_FAMILY_##family, __VA_ARGS__}
#define SM(number, version) {number, version, PTX_ONWARDS}
#define SM_SPECIFIC(number, version) {number, version, PTX_SPECIFIC}
#define SM_FAMILY(number, version) {number, version, PTX_SAME_FAMILY}
// clang-format on

#define BITS "b16|b32|b64"
#define SIGNED "s16|s32|s64"
#define UNSIGNED "u16|u32|u64"
#define INTS SIGNED "|" UNSIGNED
#define WORDS "s32|u32"
#define ROUNDED "rn|rz|rm|rp"
#define SCOPED "cta|cluster|gpu|sys"

extern const PtxShape ptx_d_a, ptx_d_a_b, ptx_d_a_b_c;
/* The loose bits of a result that has no single right answer. */
uint64_t ptx_all_bits_unspecified(const Instr *form);

typedef struct MatrixShape {
    uint32_t rows, depth; /* M and K; N is always 8 */
} MatrixShape;
enum { MATRIX_COLUMNS = 8 };
MatrixShape ptx_matrix_shape(const Instr *instr);

/* Each ends with a zeroed row. */
extern const PtxOp ptx_integer_rows[], ptx_bit_rows[], ptx_compare_rows[], ptx_move_rows[],
    ptx_video_rows[], ptx_float_rows[], ptx_convert_rows[], ptx_memory_rows[], ptx_atomic_rows[],
    ptx_control_rows[], ptx_warp_rows[], ptx_matrix_rows[];

#endif
