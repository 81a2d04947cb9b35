/* run_lines.h: what a lit test's RUN lines ask of opt and llc.
 * Only known flags are read, into plain values. No command, path or option is ever passed on. */
#ifndef LANESMITH_CORE_KERNEL_FILE_RUN_LINES_H
#define LANESMITH_CORE_KERNEL_FILE_RUN_LINES_H
#include "core/base/list.h"
#include "core/program/arch.h"

typedef enum OptUse {
    OPT_NEVER,
    OPT_ALWAYS,
    OPT_EITHER, /* it runs other passes than a level's, or no llc follows */
} OptUse;

/* One llc, with the opt that feeds it. In a test that has no llc, one opt. */
typedef struct RunLine {
    uint32_t line;
    bool has_family;
    ArchFamily family;
    const char *cpu;       /* NULL if it names none */
    const char *x86_level; /* what stands for it there: the least that has the features */
    unsigned level;
    OptUse opt;
    bool gisel;
    const char *obstacle; /* why no target can follow it, or NULL */
} RunLine;

typedef struct RunLines {
    LIST(RunLine) lines;
    StringList ignored_flags; /* those that may change the code, each once */
} RunLines;

RunLines run_lines_read(Arena *arena, const char *text);

#endif
