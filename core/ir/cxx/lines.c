/* A function's lines, and where its variables are declared. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/ir/cxx/printer.h"

static void add_line(CxxPrinter *printer, const char *text, uint32_t variable, uint32_t label) {
    CxxBody *body = &printer->body;
    LIST_PUSH(printer->arena, &body->lines, (CxxLine){text, body->depth, variable, label});
}

/* Braces at its ends set the depth. */
void cxx_line(CxxPrinter *printer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(printer->arena, format, args);
    va_end(args);
    printer->body.depth -= *text == '}';
    add_line(printer, text, NO_INDEX, NO_INDEX);
    printer->body.depth += string_ends_with(text, "{");
}

void cxx_label(CxxPrinter *printer, uint32_t block) {
    add_line(printer, NULL, NO_INDEX, block);
}

void cxx_goto(CxxPrinter *printer, uint32_t block) {
    printer->body.is_goto_target[block] = true;
    add_line(printer, CXX_TEXT(printer, "goto b%u;", block), NO_INDEX, block);
}

const char *cxx_add_variable(CxxPrinter *printer, const char *type) {
    StringList *types = &printer->body.variable_types;
    LIST_PUSH(printer->arena, types, type);
    return CXX_TEXT(printer, "v%u", types->count - 1);
}

const char *cxx_declare(CxxPrinter *printer, const char *type, const char *initialiser) {
    add_line(printer, initialiser, printer->body.variable_types.count, NO_INDEX);
    return cxx_add_variable(printer, type);
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

bool cxx_mentions(const char *text, const char *name) {
    size_t length = strlen(name);
    for (const char *at = strstr(text, name); at; at = strstr(at + 1, name))
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[length]))
            return true;
    return false;
}

static bool is_label(const CxxLine *line) {
    return !line->text && line->label != NO_INDEX;
}

typedef enum Visibility { VISIBLE, OUT_OF_SCOPE, HOISTED } Visibility;

static void hoist_mentioned(const char *text, Visibility *variables, uint32_t count) {
    for (const char *at = strchr(text, 'v'); at; at = strchr(at + 1, 'v')) {
        if ((at != text && is_in_name(at[-1])) || !isdigit((unsigned char)at[1]))
            continue;
        unsigned long variable = strtoul(at + 1, NULL, 10);
        if (variable < count && variables[variable] == OUT_OF_SCOPE)
            variables[variable] = HOISTED;
    }
}

/* clang ends a variable's lifetime in one block for every way out of its scope. In a loop of gotos,
 * that draws the code of an exit into the loop, where a warp operation sees only some lanes. */
static void hoist_from_goto_loops(CxxPrinter *printer, Visibility *variables) {
    const CxxBody *body = &printer->body;
    const CxxLine **labels = ARENA_ARRAY(printer->arena, const CxxLine *, body->graph.block_count);
    LIST_EACH(line, &body->lines) {
        if (is_label(line))
            labels[line->label] = line;
        if (line->label == NO_INDEX || !labels[line->label])
            continue;
        for (const CxxLine *inside = labels[line->label]; inside < line; inside++)
            if (inside->variable != NO_INDEX)
                variables[inside->variable] = HOISTED;
    }
}

/* A variable that is read after its braces have closed is declared at the top. */
static const Visibility *find_hoisted(CxxPrinter *printer) {
    const CxxBody *body = &printer->body;
    Visibility *variables = ARENA_ARRAY(printer->arena, Visibility, body->variable_types.count);
    LIST(CxxLine) open = {0};
    LIST_EACH(line, &body->lines) {
        while (open.count && open.items[open.count - 1].depth > line->depth)
            variables[open.items[--open.count].variable] = OUT_OF_SCOPE;
        if (line->text)
            hoist_mentioned(line->text, variables, body->variable_types.count);
        if (line->variable != NO_INDEX)
            LIST_PUSH(printer->arena, &open, *line);
    }
    hoist_from_goto_loops(printer, variables);
    return variables;
}

static const char *declarator(CxxPrinter *printer, uint32_t variable) {
    return cxx_declarator(printer, printer->body.variable_types.items[variable],
                          CXX_TEXT(printer, "v%u", variable));
}

void cxx_print_lines(CxxPrinter *printer, Text *out) {
    const CxxBody *body = &printer->body;
    const Visibility *variables = find_hoisted(printer);
    for (uint32_t i = 0; i < body->variable_types.count; i++)
        if (variables[i] == HOISTED)
            text_printf(out, "  %s;\n", declarator(printer, i));
    LIST_EACH(line, &body->lines) {
        int indent = 2 * (int)line->depth;
        if (is_label(line)) {
            if (body->is_goto_target[line->label])
                text_printf(out, "%*sb%u:;\n", indent, "", line->label);
        } else if (line->variable == NO_INDEX) {
            text_printf(out, "  %*s%s\n", indent, "", line->text);
        } else if (variables[line->variable] != HOISTED) {
            text_printf(out, "  %*s%s%s%s;\n", indent, "", declarator(printer, line->variable),
                        line->text ? " = " : "", line->text ? line->text : "");
        } else if (line->text) {
            text_printf(out, "  %*sv%u = %s;\n", indent, "", line->variable, line->text);
        }
    }
}
