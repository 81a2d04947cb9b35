/* editor.h: the instructions that shared code needs from a language in order to edit it.
 * Whatever an editor emits goes in before the cursor. */
#ifndef LANESMITH_PROGRAM_EDITOR_H
#define LANESMITH_PROGRAM_EDITOR_H
#include "core/program/language.h"

/* The place of an instruction, or the end of a block. */
typedef struct Cursor {
    Module *module;
    uint32_t function, block, index;
    /* For the instructions that are inserted here, as in Instr. */
    uint32_t id;
    bool is_io;
} Cursor;

/* A thread's position in its block, and its block's in the grid. */
typedef enum Axis {
    AXIS_THREAD_X,
    AXIS_THREAD_Y,
    AXIS_THREAD_Z,
    AXIS_BLOCK_X,
    AXIS_BLOCK_Y,
    AXIS_BLOCK_Z,
    AXIS_COUNT
} Axis;

/* A row in a language's table of similar operations. */
typedef struct OperationKind {
    const char *opcodes; /* separated by spaces; NULL ends the table */
    const char *name;
    bool is_routine;
} OperationKind;

/* NULL if no row has the opcode. */
const OperationKind *operation_kind_find(const OperationKind *kinds, const char *opcode);

struct Editor {
    bool single_assignment;

    /* The type in which a variable's value can be copied and stored; NULL if it is no number. */
    const Type *(*number_type)(const Type *type);
    bool (*depends_on_thread)(const Instr *instr);
    /* Whether its one result has the bits of its one source. */
    bool (*is_copy)(const Instr *instr);
    /* Whether the operand may be any variable of its type, and any constant. */
    bool (*takes_variable)(const Instr *instr, uint32_t operand);
    bool (*takes_constant)(const Instr *instr, uint32_t operand);
    /* Drops the instruction's nth optional modifier; false if it has none such. */
    bool (*drop_modifier)(Instr *instr, uint32_t nth);
    /* Makes the instruction fit operands whose types were changed; false if it cannot. */
    bool (*retype)(Instr *instr, const Arch *arch);
    /* Words for what it does: its opcode, then its widths and telling modifiers. */
    void (*name_operation)(const Instr *instr, Text *out);
    /* A broader name, which similar operations share. Returns whether the instruction is routine:
     * any loop or branch may need it. */
    bool (*name_kind)(const Instr *instr, Text *out);

    Instr (*jump)(Arena *arena, uint32_t target);
    Instr (*leave)(Arena *arena); /* a function that has no result */
    /* NULL in a language of single assignment. */
    void (*copy)(Cursor *at, Operand result, Operand value);
    /* Repairs what a removed or inlined call left behind; may be NULL. */
    void (*repair_calls)(Module *module, uint32_t function);

    /* Appends a parameter to the kernel, and reads it. It is a number or a global pointer. */
    Operand (*add_param)(Cursor *at, const char *name, const Type *type);
    Operand (*read_axis)(Cursor *at, Axis axis);
    Operand (*multiply_add)(Cursor *at, Operand a, uint32_t factor, Operand c);
    /* The address of an array's element. `index` has 32 bits, and `stride` is in bytes. */
    Operand (*advance)(Cursor *at, Operand pointer, Operand index, const Type *type,
                       uint32_t stride);
    Operand (*load)(Cursor *at, Operand pointer, const Type *type, uint32_t align);
    void (*store)(Cursor *at, Operand pointer, Operand value, uint32_t align);
    /* Cuts an integer, or extends it with zeros. */
    Operand (*resize)(Cursor *at, Operand value, const Type *type);
    /* The same number, by a way that no compiler sees through; OPERAND_NONE if there is none. */
    Operand (*hide)(Cursor *at, Operand value);
};

#endif
