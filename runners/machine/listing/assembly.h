/* assembly.h: a listing as lines that read and write named registers, for slices and coverage.
 * A reader accepts any text, and errs towards more reads. It takes an instruction's uses from the
 * decoder of its instruction set; only x86, for which we have none, has a table of its own. */
#ifndef LANESMITH_RUNNERS_MACHINE_LISTING_ASSEMBLY_H
#define LANESMITH_RUNNERS_MACHINE_LISTING_ASSEMBLY_H
#include "core/base/list.h"
#include "core/base/text.h"
#include "runners/machine/listing/uses.h"

/* The stack and shared memory, as one register. */
#define PRIVATE_MEMORY "memory"
/* Among a line's reads: all the registers that there are. */
#define EVERY_REGISTER "*"

typedef struct AssemblyLine {
    const char *text;   /* as listed */
    const char *label;  /* what a branch calls this line, or NULL */
    const char *opcode; /* NULL on a line that is only a label */
    StringList operands;
    StringList reads, writes, address_reads;
    ControlFlow flow;
    const char *target; /* the label that it may go to; NULL if there is none, or it is computed */
    bool never_falls;   /* through to the next line */
    bool is_entry;      /* of a function that the kernel may call */
    bool keeps_some;    /* of what it writes: old contents may survive */
    bool is_output;     /* it stores to memory that the host sees, or calls what may */
} AssemblyLine;

typedef LIST(AssemblyLine) AssemblyLines;

/* Each takes a listing as its source prints it: nvdisasm, the GCN runner, llvm-objdump with
 * Intel's syntax, and llc. The first two are defined beside their decoders, in runners/emulators/.
 * PTX must be a whole module, or else none of its instructions counts as modelled. */
typedef AssemblyLines AssemblyReader(Arena *arena, const char *listing);
AssemblyReader assembly_read_sass, assembly_read_gcn, assembly_read_x86, assembly_read_ptx;

/* `patterns` are separated by spaces; a * at either end of one stands for anything. */
bool assembly_matches(const char *word, const char *patterns);

/* The rest is for the readers. */

/* The lines, without the blanks around them. */
StringList assembly_split(Arena *arena, const char *text);
/* Sets the opcode and operands from "@guard opcode a, [b, c]", which ends at any of `enders`. */
void assembly_parse(Arena *arena, const char *instruction, const char *enders, AssemblyLine *line);
/* If the text is "name:", adds a line that is only that label. */
bool assembly_push_label(Arena *arena, const char *text, AssemblyLines *lines);
/* The runs of letters, digits and `more` in `text`. */
StringList assembly_words(Arena *arena, const char *text, const char *more);

/* Gives the name of a register from its number. */
typedef const char *RegisterNamer(Arena *arena, unsigned number);
/* `name` may be NULL if no register is used. */
void assembly_add_uses(Arena *arena, const InstructionUses *uses, RegisterNamer *name,
                       AssemblyLine *line);
/* The one rule for an instruction that is not modelled: it may store anything that was computed
 * before it. It replaces no register's value, so it hides no earlier write. */
void assembly_assume_worst(Arena *arena, AssemblyLine *line);

#endif
