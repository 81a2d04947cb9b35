/* dumps.h: the IR and MIR that LLVM prints among its messages, for -print-after and the like. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_DUMPS_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_DUMPS_H
#include "core/base/list.h"
#include "core/base/text.h"

typedef enum DumpKind { DUMP_MODULE, DUMP_PART_OF_IR, DUMP_MIR } DumpKind;

typedef struct Dump {
    const char *title; /* points into the messages */
    const char *pass;  /* as llc's options name it; NULL if the title does not */
    bool is_before;    /* the pass, and not after it */
    DumpKind kind;
    const char *code; /* NULL if there is none */
} Dump;

typedef LIST(Dump) DumpList;

DumpList dumps_read(Arena *arena, Bytes messages);
/* Some of a compiler's messages, cut short and made safe for a terminal. */
const char *printable_text(Arena *arena, const char *name, size_t length);

#endif
