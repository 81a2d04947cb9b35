/* emit.h: what the files of the PTX dialect share: its state, and ways to emit by spelling.
 * Every register is type_bits(N). A value's Operand.type may instead be a float or a vector of
 * floats: its elements can then be "some NaN", and only float instructions may read it. */
#ifndef LANESMITH_GENERATOR_PTX_EMIT_H
#define LANESMITH_GENERATOR_PTX_EMIT_H
#include "core/ptx/builder.h"
#include "core/ptx/ptx.h"
#include "generator/ptx/catalogue.h"

enum { RECENT_FORMS = 4 };
enum { AND_THEN_OR = 0xea }; /* lop3's table for (a & b) | c */

/* How a block ends. Jumps are written last, when it is known which block comes next. */
typedef struct Ending {
    uint32_t block;
    uint32_t next;     /* where control goes unless it branches; NO_INDEX if it always does */
    Operand condition; /* OPERAND_NONE if there is no branch */
    uint32_t if_true;
    bool uniform;
} Ending;

typedef struct PtxState {
    const Catalogue *catalogue;
    uint64_t opcode_bias;               /* seeds how much this kernel favours each opcode */
    Instr recent[RECENT_FORMS];         /* forms; no opcode where there is none yet */
    const FunctionSignature *signature; /* of the current function */
    LIST(Ending) endings;               /* of its blocks, in the order of emission */
} PtxState;

static inline PtxState *ptx_state(const Generator *gen) {
    return gen->state;
}
static inline Operand word(uint64_t value) {
    return constant_bits(32, value);
}
static inline Operand symbol_operand(uint32_t index) {
    return (Operand){.kind = OPERAND_SYMBOL, .index = index, .type = type_bits(64)};
}

Operand new_register(Generator *gen, uint32_t bits);
/* The value as the plain bits of its register. */
Operand as_bits(const Generator *gen, Operand value);
Operand in_register(Generator *gen, Operand value);
/* A symbol of the current function, with a name of its own. */
uint32_t add_symbol(Generator *gen, const char *stem, Symbol symbol);

enum { SPELLING_SIZE = 64 };
/* Replaces each # with `bits` and each @ with twice that. */
const char *spell(char spelling[SPELLING_SIZE], const char *generic, uint32_t bits);
/* Keeps one alternative of each group between dots, as in "min|max.s32|u32". */
const char *spelling_choose(Generator *gen, char generic[SPELLING_SIZE], const char *spellings);
/* The first form with that spelling. */
const Instr *form_spelled(const char *spelling);

void emit_spelled(Generator *gen, const char *generic, uint32_t bits, const Operand *operands,
                  uint32_t count);
/* The first operand becomes a new register of `result_bits`, and is returned. */
Operand emit_with_result(Generator *gen, uint32_t result_bits, const char *generic, uint32_t bits,
                         Operand *operands, uint32_t count);

#define OPERAND_ARRAY(...)                                                                         \
    (Operand[]){__VA_ARGS__}, sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand)
/* Arguments are evaluated in no fixed order: at most one of them may emit or draw. */
#define EMIT(gen, generic, bits, ...) emit_spelled(gen, generic, bits, OPERAND_ARRAY(__VA_ARGS__))
#define EMIT_TO(gen, result_bits, generic, bits, ...)                                              \
    emit_with_result(gen, result_bits, generic, bits, OPERAND_ARRAY({0}, __VA_ARGS__))
#define EMIT_VALUE(gen, generic, bits, ...) EMIT_TO(gen, bits, generic, bits, __VA_ARGS__)

void emit_move(Generator *gen, Operand to, Operand from);
/* The two halves of a register, low first; and back. */
void emit_split(Generator *gen, Operand whole, Operand halves[2]);
Operand emit_join(Generator *gen, const Operand halves[2]);
Operand emit_resize(Generator *gen, Operand value, uint32_t bits, bool is_signed);

#endif
