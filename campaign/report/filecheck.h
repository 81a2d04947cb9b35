/* filecheck.h: lines of LLVM's output as FileCheck patterns that hold whatever the registers are
 * called and however the instructions are ordered, and what FileCheck would make of them. */
#ifndef LANESMITH_CAMPAIGN_REPORT_FILECHECK_H
#define LANESMITH_CAMPAIGN_REPORT_FILECHECK_H
#include "core/base/list.h"
#include "core/base/text.h"
#include "core/program/arch.h"

/* How an output spells registers, and which of its instructions are routine. */
typedef struct CodeSyntax CodeSyntax;

const CodeSyntax *code_syntax_of_ir(void);
const CodeSyntax *code_syntax_of_assembly(const Arch *arch);

typedef struct CodePiece {
    const char *text;
    const char *regex; /* for what could stand in its place; NULL if nothing could */
    bool is_register;
    uint32_t producer; /* of a register that is read: the line that wrote it, or NO_INDEX */
} CodePiece;

typedef enum CodeRole {
    CODE_COMPUTES,
    CODE_CONSTANT, /* it puts a constant in a register, or is data */
    CODE_MEMORY,
    CODE_ROUTINE, /* a copy, a wait or a return, which other flags may add or remove */
} CodeRole;

typedef struct CodeLine {
    const char *text;  /* with single spaces */
    const char *shape; /* the same for lines that one pattern matches */
    LIST(CodePiece) pieces;
    uint32_t result; /* among those, or NO_INDEX */
    CodeRole role;
} CodeLine;

typedef LIST(CodeLine) CodeLines;

/* The instructions and constant data of IR, or of assembly that has no comments. */
CodeLines code_lines_read(Arena *arena, const CodeSyntax *syntax, const char *output);
bool code_lines_have_shape(const CodeLines *lines, const char *shape);

typedef struct FileCheck {
    const CodeLines *code;
    IndexList lines; /* of that, in order */
    bool is_linked;  /* a register that one of them writes must be the one that another reads */
    bool is_wanted;  /* the test needs its one line; otherwise it must not find them all */
} FileCheck;

/* Whether the test would fail on this output. */
bool filecheck_fails(const FileCheck *check, const CodeLines *output);
/* The command to pipe the output into, and the directives. `prefix` is CHECK, with any suffix. */
void filecheck_print_command(const FileCheck *check, const char *prefix, Text *out);
void filecheck_print_directives(const FileCheck *check, const char *prefix, Text *out);

#endif
