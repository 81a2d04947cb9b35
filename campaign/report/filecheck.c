#include "campaign/report/filecheck.h"

#include <string.h>

#include "core/program/program.h"

#define DEFAULT_PREFIX "CHECK"

/* Where the line that wrote the piece stands in the check; NO_INDEX if they are not linked. */
static uint32_t linked_to(const FileCheck *check, const CodePiece *piece) {
    for (uint32_t i = 0; check->is_linked && i < check->lines.count; i++)
        if (check->lines.items[i] == piece->producer)
            return i;
    return NO_INDEX;
}

static const CodeLine *line_of(const FileCheck *check, uint32_t index) {
    return &check->code->items[check->lines.items[index]];
}

static bool line_matches(const FileCheck *check, const CodeLine *pattern, const CodeLine *line,
                         const CodeLine *const *matched) {
    if (!string_equal(pattern->shape, line->shape) || pattern->pieces.count != line->pieces.count)
        return false;
    for (uint32_t i = 0; i < pattern->pieces.count; i++) {
        uint32_t link = linked_to(check, &pattern->pieces.items[i]);
        if (link != NO_INDEX &&
            !string_equal(line->pieces.items[i].text,
                          matched[link]->pieces.items[line_of(check, link)->result].text))
            return false;
    }
    return true;
}

/* As CHECK-DAG does, each pattern takes the first line that is free, and never tries another. */
static bool finds_all(const FileCheck *check, const CodeLines *output) {
    Arena scratch = {0};
    const CodeLine **matched = ARENA_ARRAY(&scratch, const CodeLine *, check->lines.count);
    bool *is_taken = ARENA_ARRAY(&scratch, bool, output->count), found = true;
    for (uint32_t i = 0; found && i < check->lines.count; i++) {
        for (uint32_t at = 0; !matched[i] && at < output->count; at++) {
            if (is_taken[at] ||
                !line_matches(check, line_of(check, i), &output->items[at], matched))
                continue;
            matched[i] = &output->items[at];
            is_taken[at] = true;
        }
        found = matched[i] != NULL;
    }
    arena_free(&scratch);
    return found;
}

bool filecheck_fails(const FileCheck *check, const CodeLines *output) {
    return finds_all(check, output) != check->is_wanted;
}

void filecheck_print_command(const FileCheck *check, const char *prefix, Text *out) {
    text_append(out, check->lines.count > 1 ? "not FileCheck %s" : "FileCheck %s");
    if (check->lines.count > 1 || check->is_wanted)
        text_append(out, " --match-full-lines");
    if (!string_equal(prefix, DEFAULT_PREFIX))
        text_printf(out, " --check-prefix=%s", prefix);
}

/* Doubled braces and brackets are FileCheck's own. */
static void print_literal(const char *text, Text *out) {
    for (const char *c = text; *c; c++) {
        if ((*c == '{' && (c[1] == '{' || !c[1])) || (*c == '[' && c[1] == '['))
            text_printf(out, "{{\\%c}}", *c);
        else
            text_append_char(out, *c);
    }
}

static bool is_read(const FileCheck *check, uint32_t index) {
    for (uint32_t later = index + 1; later < check->lines.count; later++) {
        LIST_EACH(piece, &line_of(check, later)->pieces) {
            if (linked_to(check, piece) == index)
                return true;
        }
    }
    return false;
}

static void print_pattern(const FileCheck *check, uint32_t index, Text *out) {
    const CodeLine *line = line_of(check, index);
    for (uint32_t i = 0; i < line->pieces.count; i++) {
        const CodePiece *piece = &line->pieces.items[i];
        if (!piece->regex)
            print_literal(piece->text, out);
        else if (linked_to(check, piece) != NO_INDEX)
            text_printf(out, "[[R%u]]", linked_to(check, piece));
        else if (i == line->result && is_read(check, index))
            text_printf(out, "[[R%u:%s]]", index, piece->regex);
        else
            text_printf(out, "{{%s}}", piece->regex);
    }
}

/* --match-full-lines leaves CHECK-NOT alone, so that is anchored by hand. */
void filecheck_print_directives(const FileCheck *check, const char *prefix, Text *out) {
    bool is_not = check->lines.count == 1 && !check->is_wanted;
    for (uint32_t i = 0; i < check->lines.count; i++) {
        text_printf(out, "; %s%s", prefix,
                    is_not             ? "-NOT: {{^}} "
                    : check->is_wanted ? ": "
                                       : "-DAG: ");
        print_pattern(check, i, out);
        text_append(out, is_not ? "{{$}}\n" : "\n");
    }
}
