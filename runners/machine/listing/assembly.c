#include "runners/machine/listing/assembly.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\r"

static const char *trimmed(Arena *arena, const char *text, size_t length) {
    size_t start = MIN_OF(strspn(text, BLANKS), length);
    while (length > start && strchr(BLANKS, text[length - 1]))
        length--;
    return arena_substring(arena, text + start, length - start);
}

StringList assembly_split(Arena *arena, const char *text) {
    StringList lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        LIST_PUSH(arena, &lines, trimmed(arena, text, length));
        text += length + (text[length] == '\n');
    }
    return lines;
}

void assembly_parse(Arena *arena, const char *instruction, const char *enders, AssemblyLine *line) {
    const char *text = trimmed(arena, instruction, strcspn(instruction, enders));
    if (*text == '@') {
        text += strcspn(text, BLANKS);
        text += strspn(text, BLANKS);
    }
    const char *start = text + strcspn(text, BLANKS);
    line->opcode = arena_substring(arena, text, (size_t)(start - text));
    int depth = 0;
    for (const char *at = start; *start; at++) {
        if (!*at || (*at == ',' && depth == 0)) {
            LIST_PUSH(arena, &line->operands, trimmed(arena, start, (size_t)(at - start)));
            start = at + (*at == ',');
        } else if (strchr("[({", *at)) {
            depth++;
        } else if (strchr("])}", *at)) {
            depth--;
        }
    }
}

bool assembly_push_label(Arena *arena, const char *text, AssemblyLines *lines) {
    if (!string_ends_with(text, ":"))
        return false;
    LIST_PUSH(arena, lines, (AssemblyLine){text, arena_substring(arena, text, strlen(text) - 1)});
    return true;
}

StringList assembly_words(Arena *arena, const char *text, const char *more) {
    StringList words = {0};
    while (*text) {
        size_t length = 0;
        while (text[length] && (isalnum((unsigned char)text[length]) || strchr(more, text[length])))
            length++;
        if (length)
            LIST_PUSH(arena, &words, arena_substring(arena, text, length));
        text += MAX_OF(length, 1);
    }
    return words;
}

static bool matches_one(const char *word, const char *pattern, size_t length) {
    bool any_start = pattern[0] == '*', any_end = pattern[length - 1] == '*';
    size_t size = strlen(word), fixed = length - any_start - any_end;
    if (any_start && any_end)
        return memmem(word, size, pattern + 1, fixed) != NULL;
    if (size < fixed || (!any_start && !any_end && size != fixed))
        return false;
    return memcmp(any_start ? word + size - fixed : word, pattern + any_start, fixed) == 0;
}

bool assembly_matches(const char *word, const char *patterns) {
    for (size_t length; (length = strcspn(patterns, " "));
         patterns += length + (patterns[length] == ' '))
        if (matches_one(word, patterns, length))
            return true;
    return false;
}

void assembly_add_uses(Arena *arena, const InstructionUses *uses, RegisterNamer *name,
                       AssemblyLine *line) {
    for (const RegisterUse *use = uses->items; use < uses->items + uses->count; use++) {
        StringList *names = use_is_write(use)          ? &line->writes
                            : use->kind == USE_ADDRESS ? &line->address_reads
                                                       : &line->reads;
        for (unsigned i = 0; i < use->count; i++)
            LIST_PUSH(arena, names, name(arena, use->first + i));
        line->keeps_some |= use->kind == USE_PARTIAL_WRITE;
    }
    /* A store replaces only a part of memory, so it reads the rest. */
    if (uses->memory & UPDATES_PRIVATE)
        LIST_PUSH(arena, &line->reads, PRIVATE_MEMORY);
    if (uses->memory & WRITES_PRIVATE)
        LIST_PUSH(arena, &line->writes, PRIVATE_MEMORY);
    ControlFlow flow = line->flow = uses->flow;
    line->never_falls =
        !uses->is_conditional && (flow == FLOW_BRANCH || flow == FLOW_RETURN || flow == FLOW_EXIT);
    line->keeps_some |= uses->is_conditional;
    line->is_output |= uses->memory & WRITES_GLOBAL || flow == FLOW_CALL;
}

void assembly_assume_worst(Arena *arena, AssemblyLine *line) {
    LIST_PUSH(arena, &line->reads, EVERY_REGISTER);
    line->keeps_some = line->is_output = true;
}
