/* edit.h: changes to a program, for either language.
 * An edit may change what the program computes, and may leave dead code and stale phi edges.
 * Once dce.h has cleared those, the program is well-formed. Each costs time linear in its
 * function, and inserting moves a block's instructions. */
#ifndef LANESMITH_PROGRAM_EDIT_H
#define LANESMITH_PROGRAM_EDIT_H
#include "core/program/editor.h"
#include "core/program/language.h"

/* Operands with no parts of their own: lists and addresses give their items. */
typedef LIST(Operand *) OperandRefs;

void operand_add_leaves(Arena *arena, Operand *operand, OperandRefs *leaves);
OperandRefs instr_results(Arena *arena, Instr *instr); /* only the variables */
OperandRefs instr_sources(Arena *arena, Instr *instr); /* with its guard */
/* All that a function's parameters and instructions mention. */
OperandRefs function_leaves(Arena *arena, Function *function);

static inline const Editor *module_editor(const Module *module) {
    return module->language->editor;
}
static inline bool instr_is_guarded(const Instr *instr) {
    return instr->guard.kind != OPERAND_NONE;
}
/* The block's last instruction if that branches or leaves; else NULL. */
Instr *block_terminator(const Module *module, const Block *block);
bool block_falls_through(const Module *module, const Block *block);
/* With a target once for each edge that leads to it. */
IndexList block_successors(Arena *arena, const Module *module, const Function *function,
                           uint32_t block);
/* Opens a gap of empty blocks before block `at`. */
void function_insert_blocks(Module *module, Function *function, uint32_t at, uint32_t count);
/* In the phis of block `successor`, edges from `from` now come from `to`. */
void block_rename_predecessor(const Module *module, Block *successor, uint32_t from, uint32_t to);

static inline Function *cursor_function(const Cursor *at) {
    return &at->module->functions.items[at->function];
}
static inline Block *cursor_block(const Cursor *at) {
    return &cursor_function(at)->blocks.items[at->block];
}
static inline Instr *cursor_instr(const Cursor *at) {
    return &cursor_block(at)->instrs.items[at->index];
}
/* Finds the instruction with that id, which is not 0. */
bool cursor_find(Module *module, uint32_t id, Cursor *at);
/* The first place after the instruction where another may stand. */
Cursor cursor_after(const Cursor *at);
/* The cursor stays on the instruction that it was on. */
void cursor_insert(Cursor *at, Instr instr);
void cursor_remove(const Cursor *at);
Operand cursor_new_variable(const Cursor *at, const Type *type);

/* Makes `variable` hold `value` from here on, in place of an instruction that was removed. */
void edit_assign(Cursor *at, Operand variable, Operand value);
/* Makes the block always go to `target`. */
void edit_pin_branch(Module *module, Function *function, uint32_t block, uint32_t target);
/* A number of that type, whose elements have these bits. */
Operand operand_number(Arena *arena, const Type *type, const Uint128 *elements);

#endif
