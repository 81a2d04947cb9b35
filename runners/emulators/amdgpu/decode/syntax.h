/* syntax.h: one line of LLVM's disassembly, split into its parts but not yet understood. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_SYNTAX_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_SYNTAX_H
#include "core/base/text.h"
#include "runners/emulators/amdgpu/decode/instruction.h"

typedef enum Modifier {
    MODIFIER_CLAMP,
    MODIFIER_OP_SEL,
    MODIFIER_OP_SEL_HI,
    MODIFIER_NEG_LO,
    MODIFIER_NEG_HI,
    MODIFIER_BITOP3,
    MODIFIER_DST_SEL,
    MODIFIER_DST_UNUSED,
    MODIFIER_SRC0_SEL,
    MODIFIER_SRC1_SEL,
    MODIFIER_DPP, /* any of the controls */
    MODIFIER_ROW_MASK,
    MODIFIER_BANK_MASK,
    MODIFIER_BOUND_CTRL,
    MODIFIER_FETCH_INACTIVE,
    MODIFIER_OFFSET, /* or offset0 */
    MODIFIER_OFFSET1,
    MODIFIER_OFFEN,
    MODIFIER_COHERENT, /* glc or sc0, which makes an atomic return the old value */
    MODIFIER_CACHE,    /* the other cache controls */
    MODIFIER_COUNT
} Modifier;

#define WITH(name) (UINT64_C(1) << MODIFIER_##name)

/* The values of dst_sel, src0_sel and src1_sel. */
enum { SELECT_BYTE_0 = 0, SELECT_WORD_0 = 4, SELECT_DWORD = 6 };

typedef struct ModifierValue {
    int32_t number; /* a list has its first entry in the lowest bits */
    uint8_t length; /* of a list */
    Bytes text;     /* the whole modifier */
} ModifierValue;

struct Statement {
    Bytes mnemonic; /* without _e32, _e64, _sdwa or _dpp */
    GcnOperand operands[MAX_RESULTS + MAX_SOURCES];
    unsigned operand_count;
    uint64_t present; /* a set of modifiers; the values of the others are 0 */
    ModifierValue modifiers[MODIFIER_COUNT];
    DppKind dpp_kind;
    Bytes unknown; /* the first word that was not understood */
};

/* The statement points into `text`. */
void gcn_parse_statement(const char *text, Statement *statement);

static inline unsigned modifier_number(const Statement *statement, Modifier modifier) {
    return (unsigned)statement->modifiers[modifier].number;
}

#endif
