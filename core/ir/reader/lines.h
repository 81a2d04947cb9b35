/* lines.h: find the source line of each instruction, which LLVM does not keep.
 * The text is read alongside the parsed module, in the same order. */
#ifndef LANESMITH_CORE_IR_READER_LINES_H
#define LANESMITH_CORE_IR_READER_LINES_H
#include <stdint.h>

typedef struct LineCursor {
    const char *at; /* the start of a line; "" for bitcode */
    uint32_t line;  /* its number */
    uint32_t last;  /* the line that was given out last */
} LineCursor;

/* The line of the next `define`, or 0. */
uint32_t lines_next_function(LineCursor *cursor);
/* The line of that function's next instruction. `opcode` starts with its first
 * word, or is NULL for any. */
uint32_t lines_next_instr(LineCursor *cursor, const char *opcode);

#endif
