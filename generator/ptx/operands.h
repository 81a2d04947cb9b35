/* operands.h: any form of the table as an instruction, with operands from the pool that are
 * within the form's domain, and with results that go back into the pool. */
#ifndef LANESMITH_GENERATOR_PTX_OPERANDS_H
#define LANESMITH_GENERATOR_PTX_OPERANDS_H
#include "generator/ptx/emit.h"

enum { MAX_ITEMS = 8 }; /* in one operand's list */

/* A form, and those of its operands that are chosen; the others are OPERAND_NONE. */
typedef struct PartialInstr {
    Instr form;
    Operand operands[PTX_MAX_OPERANDS];
    Operand guard;
} PartialInstr;

/* Draws the missing sources, makes the results, and emits the instruction. Under a guard, the
 * results first get other values. */
void partial_emit(Generator *gen, PartialInstr *partial);
/* After partial_emit: puts the results into the pool. */
void partial_add_results(Generator *gen, const PartialInstr *partial);
/* Both. */
void partial_complete(Generator *gen, PartialInstr *partial);
/* After partial_emit: puts a result into the pool that is exact even if its type is a float. */
void partial_add_exact_result(Generator *gen, const PartialInstr *partial);

/* A predicate, perhaps negated, as often as the mix has guards; else OPERAND_NONE. */
Operand draw_guard(Generator *gen);
/* One of `groups`, by its weight and this kernel's bias. There is at least one. */
const Group *draw_group(Generator *gen, const GroupList *groups);
/* One of its forms, with a leaning to those that have few suffixes. */
Instr draw_form(Generator *gen, const Group *group);

#endif
