/* assembly.h: a listing as instructions that read and write named registers.
 * It is read from the text, and errs towards more reads: nothing is executed by it. */
#ifndef LANESMITH_RUNNERS_MACHINE_LISTING_ASSEMBLY_H
#define LANESMITH_RUNNERS_MACHINE_LISTING_ASSEMBLY_H
#include "core/base/list.h"
#include "core/base/text.h"

/* Stands for the stack and shared memory, as one register. */
#define PRIVATE_MEMORY "memory"

typedef struct AssemblyLine {
    const char *text;   /* as listed */
    const char *label;  /* what a branch calls this line, or NULL */
    const char *opcode; /* NULL on a line that is only a label */
    StringList operands;
    const char *target; /* the label that it may go to, or NULL */
    StringList reads, writes, address_reads;
    bool keeps_some;  /* of what it writes: old contents may survive */
    bool is_output;   /* it stores to memory that the host sees, or calls what may */
    bool never_falls; /* through to the next line */
} AssemblyLine;

typedef LIST(AssemblyLine) AssemblyLines;

/* Each takes a listing as its source prints it: nvdisasm, the GCN runner, llvm-objdump with
 * Intel's syntax, and llc. */
typedef AssemblyLines AssemblyReader(Arena *arena, const char *listing);
AssemblyReader assembly_read_sass, assembly_read_gcn, assembly_read_x86, assembly_read_ptx;

/* For those readers. */

/* The lines, without the blanks around them. */
StringList assembly_split(Arena *arena, const char *text);
/* Sets the opcode and operands from "opcode a, [b, c]", which ends at any of `enders`. */
void assembly_parse(Arena *arena, const char *instruction, const char *enders, AssemblyLine *line);
/* The runs of letters, digits and `more` in `text`. */
StringList assembly_words(Arena *arena, const char *text, const char *more);
/* `patterns` are separated by spaces; a * at either end of one stands for anything. */
bool assembly_matches(const char *word, const char *patterns);

#endif
