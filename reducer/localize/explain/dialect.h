/* dialect.h: what explaining needs from a language, beyond its Editor. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_DIALECT_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_DIALECT_H
#include "core/program/editor.h"

typedef struct Search Search;
typedef struct Suspect Suspect;

typedef struct ExplainDialect {
    /* Opcodes, separated by spaces. A product's addend is its third source. */
    const char *sums, *differences, *multiply_adds, *negations;
    /* An Observation holds all the elements of a vector, and not one. */
    bool packs_vectors;

    /* Removes the promises that an edit elsewhere could break; may be NULL. */
    void (*drop_promises)(Instr *instr);
    /* How the instruction reads or writes that operand; NULL unless as one number or vector. */
    const Type *(*operand_type)(const Function *function, const Instr *instr, uint32_t operand);
    /* The value at which that operand would wrap, if it counts bits; else 0. */
    uint32_t (*count_modulus)(const Instr *instr, uint32_t operand);
    /* Whether it gives its operands' bits, or a thread's position. */
    bool (*is_move)(const Instr *instr);
    /* Whether it only resizes an integer, or picks and places parts of a value. */
    bool (*is_cast)(const Instr *instr);
    /* Its opcode, modifiers and type, for a title. */
    void (*name)(const Instr *instr, Text *out);
    /* Inserts an instruction that gives a variable the bits of a value of its size. */
    void (*copy)(Cursor *at, Operand variable, Operand value);
    /* Tries the edits that are particular to the language. */
    void (*try_edits)(Search *search, const Suspect *suspect);
} ExplainDialect;

extern const ExplainDialect ptx_explain_dialect, ir_explain_dialect;

#endif
