/* operands.h: any form of the table as an instruction, with operands from the pool that are
 * within the form's domain, and with results that go back into the pool. */
#ifndef LANESMITH_GENERATOR_PTX_OPERANDS_H
#define LANESMITH_GENERATOR_PTX_OPERANDS_H
#include "generator/ptx/emit.h"

enum { MAX_ITEMS = 8 }; /* in one operand's list */

/* A form, and those of its operands that are settled; the others are OPERAND_NONE. */
typedef struct Draft {
    Instr form;
    Operand operands[PTX_MAX_OPERANDS];
    Operand guard;
} Draft;

/* Draws the missing sources, makes the results, and emits the instruction. Under a guard, the
 * results first get other values. */
void draft_emit(Generator *gen, Draft *draft);
/* After draft_emit: puts the results into the pool. */
void draft_publish(Generator *gen, const Draft *draft);
/* Both. */
void draft_complete(Generator *gen, Draft *draft);
/* After draft_emit: puts a result into the pool that is exact even if its type is a float. */
void draft_publish_exact(Generator *gen, const Draft *draft);

/* A predicate, perhaps negated, as often as the mix has guards; else OPERAND_NONE. */
Operand draw_guard(Generator *gen);
/* One of `groups`, by its weight and this kernel's taste. There is at least one. */
const Group *draw_group(Generator *gen, const GroupList *groups);
/* One of its forms, with a leaning to those that have few suffixes. */
Instr draw_form(Generator *gen, const Group *group);

#endif
