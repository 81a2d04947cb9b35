#include "core/ir/reader/lines.h"

#include <string.h>

#include "core/base/text.h"

#define BLANKS " \t\r"

static const char *skip_blanks(const char *at) {
    return at + strspn(at, BLANKS);
}

static bool is_word(const char *at, const char *word) {
    size_t length = strcspn(word, " ");
    return strncmp(at, word, length) == 0 && strchr(BLANKS "\n,", at[length]);
}

static bool line_has(const char *at, const char *part) {
    return memmem(at, strcspn(at, ";\n"), part, strlen(part));
}

static void next_line(LineCursor *cursor) {
    cursor->at += strcspn(cursor->at, "\n");
    cursor->at += *cursor->at == '\n';
    cursor->line++;
}

/* Skips a name, quoted or not, if `follower` comes after it. */
static const char *skip_name_before(const char *at, char follower) {
    const char *end = at + (*at == '%');
    end += *end == '"' ? 1 + strcspn(end + 1, "\"\n") : strcspn(end, BLANKS "\n:=;");
    end = skip_blanks(end + (*end == '"'));
    return *end == follower ? skip_blanks(end + 1) : at;
}

static const char *opcode_on_line(const char *at) {
    at = skip_name_before(skip_name_before(skip_blanks(at), ':'), '=');
    bool is_tail_call = is_word(at, "tail") || is_word(at, "musttail") || is_word(at, "notail");
    return is_tail_call ? skip_blanks(at + strcspn(at, BLANKS "\n")) : at;
}

/* Moves to a line with an instruction and returns its opcode; NULL at the function's end. */
static const char *find_instr(LineCursor *cursor) {
    for (; *cursor->at; next_line(cursor)) {
        const char *opcode = opcode_on_line(cursor->at);
        if (*opcode == '}' || is_word(opcode, "define"))
            return NULL;
        bool is_switch_case = *opcode == 'i' && opcode[1] >= '0' && opcode[1] <= '9';
        if (*opcode >= 'a' && *opcode <= 'z' && !is_switch_case && !line_has(opcode, "@llvm.dbg."))
            return opcode;
    }
    return NULL;
}

uint32_t lines_next_function(LineCursor *cursor) {
    while (*cursor->at && !is_word(skip_blanks(cursor->at), "define"))
        next_line(cursor);
    cursor->last = *cursor->at ? cursor->line : 0;
    next_line(cursor);
    return cursor->last;
}

/* LLVM upgrades a call to an old intrinsic into any number of other instructions. */
uint32_t lines_next_instr(LineCursor *cursor, const char *opcode) {
    const char *found = find_instr(cursor);
    if (!found)
        return cursor->last;
    if (opcode && !is_word(found, opcode)) {
        LineCursor ahead = *cursor;
        next_line(&ahead);
        const char *next = find_instr(&ahead);
        if (!next || !is_word(next, opcode))
            return is_word(found, "call") ? cursor->line : cursor->last;
        *cursor = ahead;
    }
    cursor->last = cursor->line;
    next_line(cursor);
    return cursor->last;
}
