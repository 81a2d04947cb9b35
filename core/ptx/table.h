/* table.h: the one list of PTX instructions. The reader accepts exactly its rows, the
 * generator draws from them, and the reference evaluates them.
 * A row permits a set of forms. A form is an Instr without operands: an opcode with one
 * choice from each group of suffixes. ptxas accepts every form on the architectures
 * where it is available, with any operands that ptx_operand allows.
 * The table is indexed on first use, and lasts as long as the process. */
#ifndef LANESMITH_PTX_TABLE_H
#define LANESMITH_PTX_TABLE_H
#include "core/exec/value.h"
#include "core/ptx/suffix.h"

typedef enum PtxFamily {
    PTX_FAMILY_INTEGER,
    PTX_FAMILY_BIT,
    PTX_FAMILY_COMPARE, /* and select, on integers */
    PTX_FAMILY_CONVERT, /* between integers */
    PTX_FAMILY_MOVE,
    PTX_FAMILY_CARRY,
    PTX_FAMILY_PACKED, /* integers side by side in a register */
    PTX_FAMILY_VIDEO,
    PTX_FAMILY_FLOAT,         /* all else with f32 or f64 */
    PTX_FAMILY_LOW_PRECISION, /* all else with a narrower float */
    PTX_FAMILY_APPROXIMATE,   /* no single right answer */
    PTX_FAMILY_MEMORY,
    PTX_FAMILY_ATOMIC, /* and ordered accesses and fences */
    PTX_FAMILY_ASYNC,
    PTX_FAMILY_CONTROL,
    PTX_FAMILY_BARRIER,
    PTX_FAMILY_WARP,
    PTX_FAMILY_MATRIX,
    PTX_FAMILY_COUNT
} PtxFamily;

/* What the reference does for an instruction. */
typedef enum PtxAction {
    PTX_DO_COMPUTE, /* the results are a function of the sources and the carry */
    PTX_DO_NOTHING,
    PTX_DO_LOAD,
    PTX_DO_STORE,
    PTX_DO_ATOMIC, /* `eval` gets the old value first, and gives the new one */
    PTX_DO_FENCE,
    PTX_DO_COPY_ASYNC,
    PTX_DO_COMMIT_COPIES,
    PTX_DO_WAIT_COPIES,
    PTX_DO_BRANCH,
    PTX_DO_BRANCH_INDEXED,
    PTX_DO_CALL,
    PTX_DO_RETURN,
    PTX_DO_EXIT,
    PTX_DO_TRAP,
    PTX_DO_BARRIER,
    PTX_DO_WARP, /* `eval` sees the sources of all the lanes that take part */
    PTX_DO_ACTIVE_MASK,
    PTX_DO_LOAD_MATRIX,
    PTX_DO_STORE_MATRIX,
    PTX_DO_UNKNOWN,
    PTX_ACTION_COUNT
} PtxAction;

typedef enum PtxRole {
    PTX_RESULT = 1,
    PTX_SOURCE,    /* a register or a constant */
    PTX_REGISTER,  /* a source that cannot be a constant */
    PTX_IMMEDIATE, /* a constant from `low` to `high` */
    PTX_ADDRESS,
    PTX_LABEL,
    PTX_LABELS,
    PTX_CALLEE,
    PTX_RETURNS,
    PTX_ARGUMENTS,
} PtxRole;

/* What must hold of a source for the result to be specified. */
typedef enum PtxDomain {
    PTX_ANY_VALUE,
    PTX_IN_RANGE,    /* `low` to `high`; in a register, only the bits of `high` are set */
    PTX_DIVISOR,     /* not 0; if signed, not -1 when the dividend is the least number */
    PTX_NOT_LEAST,   /* not the least signed number */
    PTX_FITS_24,     /* 24 bits, extended as the type says */
    PTX_NOT_NAN,     /* in any element */
    PTX_MEMBER_MASK, /* the lanes that execute the instruction together */
    PTX_SMALL_WHOLE, /* whole numbers, so that the sum of products is exact: see docs/semantics.md
                      */
} PtxDomain;

/* Which selectors, such as .b1 or .h10, a video operand takes. */
typedef enum PtxSelect {
    PTX_SELECT_NOTHING,
    PTX_SELECT_PART,      /* may name one byte or half */
    PTX_SELECT_MERGE,     /* must name one */
    PTX_SELECT_HALVES,    /* may pick two of the four halves of a and b */
    PTX_SELECT_BYTES,     /* may pick four of their eight bytes */
    PTX_SELECT_HALF_MASK, /* may list the halves that are written */
    PTX_SELECT_BYTE_MASK,
} PtxSelect;

/* One operand of a form. */
typedef struct PtxOperand {
    PtxRole role;
    const Type *type;  /* of the value, or of each item in a list; of what an address holds */
    uint32_t bits;     /* of the register for that: 1, 8, 16, 32, 64 or 128 */
    uint32_t items;    /* how many stand in its { } list; 0 if it is not one */
    bool may_be_wider; /* a wider register will do: it is cut, or filled by extension */
    bool may_be_negated;
    bool may_be_named; /* a symbol's address or a special register will do */
    PtxSelect select;
    PtxDomain domain;
    uint32_t low, high;
} PtxOperand;

typedef enum PtxTargets {
    PTX_ONWARDS,     /* `sm` and all later ones */
    PTX_SPECIFIC,    /* those of them with the suffix a or f */
    PTX_SAME_FAMILY, /* those of them whose number also has the same tens */
} PtxTargets;

typedef struct PtxSince {
    uint8_t sm, version; /* 90 and 78 for sm_90 and PTX 7.8; 0 for any */
    PtxTargets targets;
} PtxSince;

typedef struct PtxShape PtxShape;
typedef struct PtxStep PtxStep;
/* Returns the first result; eval.h has the rest. */
typedef Value PtxEval(PtxStep *step);

typedef struct PtxOp {
    Opcode opcode;
    /* Groups of alternatives; one with a ? may be left out: "rn|rz? ftz? f32". */
    const char *suffixes;
    const PtxShape *shape;
    PtxFamily family;
    PtxEval *eval;
    PtxSince since;
} PtxOp;

enum { PTX_MAX_OPERANDS = 7, PTX_LEAST_VERSION = 63 };

/* Opcodes that are not in the table: for what is not modelled, for a .pragma in a body, and for a
 * label that nothing names, whose name is the instruction's text. */
extern const PtxOp ptx_unknown_op, ptx_pragma_op, ptx_label_op;

uint32_t ptx_op_count(void);
RETURNS_NONNULL const PtxOp *ptx_op_at(uint32_t index);
static inline const PtxOp *ptx_op_of(const Instr *instr) {
    return (const PtxOp *)instr->opcode;
}
PtxAction ptx_op_action(const PtxOp *op);
/* False for the rarer hints and promises, which only users' kernels have. */
bool ptx_op_is_drawn(const PtxOp *op);
/* Whether any of its forms is. */
bool ptx_op_available(const PtxOp *op, const Arch *arch);

uint32_t ptx_form_count(const PtxOp *op);
Instr ptx_form_at(const PtxOp *op, uint32_t index);
/* A form that is available; the row must be. */
Instr ptx_form_draw(const PtxOp *op, const Arch *arch, Random *random);
bool ptx_form_available(const Instr *form, const Arch *arch);
/* The least .version that has the form, and the least that has the architecture. */
uint32_t ptx_form_version(const Instr *form);
uint32_t ptx_arch_version(const Arch *arch);
Effects ptx_effects(const Instr *form);

/* The first form->result_count of them are results. */
uint32_t ptx_operand_count(const Instr *form);
PtxOperand ptx_operand(const Instr *form, uint32_t index);
/* A value for Operand.selector. */
uint16_t ptx_selector_draw(PtxSelect select, Random *random);

/* The bits of a computed result that can be unspecified although each source is exact and in
 * its domain: the low bits of tf32, a zero's sign after .relu, the edge of .ftz, and all bits
 * of an approximation or of a product that may be fused. Besides those, any float element
 * can be "some NaN". Replace that first, by setp.nan and selp, and then clear these bits. */
uint64_t ptx_unspecified_bits(const Instr *form);

#endif
