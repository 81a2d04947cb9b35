/* What SASS and PTX instructions read and write; assembly.h declares it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runners/machine/listing/assembly.h"

enum { SASS_PREDICATES = 7 };

/* Both languages start a conditional instruction with @. Returns what follows the guard. */
static const char *read_guard(Arena *arena, const char *text, AssemblyLine *line) {
    text += strspn(text, " \t");
    if (*text != '@')
        return text;
    text += strspn(text, "@!");
    size_t length = strcspn(text, " \t");
    LIST_PUSH(arena, &line->reads, arena_substring(arena, text, length));
    line->keeps_some = true;
    return text + length;
}

static bool is_predicate(const char *operand) {
    return assembly_matches(operand, "P* UP*");
}

static uint32_t count_sass_results(const AssemblyLine *line) {
    const StringList *operands = &line->operands;
    if (!operands->count ||
        assembly_matches(line->opcode, "ST* RED RED.* REDG* LDGSTS* BR* CALL* RET* EXIT* BAR* "
                                       "BSYNC* BREAK* WARPSYNC* NANOSLEEP*"))
        return 0;
    if (is_predicate(operands->items[0]))
        return operands->count > 2 && !assembly_matches(line->opcode, "FCHK* *R2P* R2UP*") ? 2 : 1;
    uint32_t count = 1;
    while (count + 1 < operands->count && is_predicate(operands->items[count]))
        count++;
    return count;
}

/* The most registers that an operand can cover; its alignment may rule that out. */
static unsigned sass_width(const char *opcode, uint32_t operand, uint32_t results) {
    if (assembly_matches(opcode, "*.128* *MMA* LDSM* STSM*"))
        return 4;
    if (assembly_matches(opcode, "*IMAD.WIDE* *IMAD.HI*"))
        return operand == results + 2 || (operand == 0 && strstr(opcode, "WIDE")) ? 2 : 1;
    bool is_pair = assembly_matches(opcode, "*64* DADD* DMUL* DFMA* DSETP* CS2R") &&
                   !assembly_matches(opcode, "SHF* USHF* MUFU*");
    return is_pair ? 2 : 1;
}

static void add_sass_registers(Arena *arena, const char *operand, unsigned width,
                               StringList *registers) {
    StringList words = assembly_words(arena, operand, "._");
    LIST_EACH(word, &words) {
        size_t letters = strspn(*word, "URP");
        for (unsigned i = 0; assembly_matches(*word, "PR PR.*") && i < SASS_PREDICATES; i++)
            LIST_PUSH(arena, registers, arena_printf(arena, "P%u", i));
        if (!letters || !isdigit((unsigned char)(*word)[letters]))
            continue;
        unsigned long first = strtoul(*word + letters, NULL, 10);
        unsigned count = is_predicate(*word) ? 1 : strstr(*word, ".64") ? 2 : width;
        while (first % count)
            count /= 2;
        for (unsigned i = 0; i < count; i++)
            LIST_PUSH(arena, registers,
                      arena_printf(arena, "%.*s%lu", (int)letters, *word, first + i));
    }
}

static void use_private_memory(Arena *arena, bool loads, bool stores, AssemblyLine *line) {
    if (loads || stores)
        LIST_PUSH(arena, &line->reads, PRIVATE_MEMORY);
    if (stores)
        LIST_PUSH(arena, &line->writes, PRIVATE_MEMORY);
}

static void describe_sass(Arena *arena, AssemblyLine *line) {
    const char *opcode = line->opcode;
    bool is_conditional = line->keeps_some;
    uint32_t results = count_sass_results(line);
    for (uint32_t i = 0; i < line->operands.count; i++) {
        const char *operand = line->operands.items[i], *target = strstr(operand, "`(");
        if (target && string_starts_with(opcode, "BRA"))
            line->target = arena_substring(arena, target + 2, strcspn(target + 2, ")"));
        else if (strchr(operand, '['))
            add_sass_registers(arena, operand, 1, &line->address_reads);
        else
            add_sass_registers(arena, operand, sass_width(opcode, i, results),
                               i < results ? &line->writes : &line->reads);
    }
    use_private_memory(arena, assembly_matches(opcode, "LD LD.* LDS* LDL*"),
                       assembly_matches(opcode, "ST ST.* STS* STL* ATOMS* LDGSTS*"), line);
    line->keeps_some |= assembly_matches(opcode, "*MMA* LDSM* *R2P* F2F* F2I* I2F*");
    line->is_output = assembly_matches(opcode, "ST ST.* STG* RED RED.* REDG* ATOM.* ATOMG* CALL*");
    line->never_falls =
        !is_conditional && line->operands.count <= 1 && assembly_matches(opcode, "BRA EXIT RET*");
}

static bool push_label(Arena *arena, const char *text, AssemblyLines *lines) {
    if (!string_ends_with(text, ":"))
        return false;
    LIST_PUSH(arena, lines, (AssemblyLine){text, arena_substring(arena, text, strlen(text) - 1)});
    return true;
}

AssemblyLines assembly_read_sass(Arena *arena, const char *listing) {
    AssemblyLines lines = {0};
    StringList texts = assembly_split(arena, listing);
    LIST_EACH(text, &texts) {
        const char *end = strstr(*text, "*/");
        if (push_label(arena, *text, &lines) || !string_starts_with(*text, "/*") || !end)
            continue;
        const char *instruction = end + 2 + strspn(end + 2, " ");
        AssemblyLine line = {
            arena_printf(arena, "%.*s  %s", (int)(end + 2 - *text), *text, instruction)};
        assembly_parse(arena, read_guard(arena, instruction, &line), ";", &line);
        describe_sass(arena, &line);
        LIST_PUSH(arena, &lines, line);
    }
    return lines;
}

static void describe_ptx(Arena *arena, AssemblyLine *line) {
    const char *opcode = line->opcode;
    bool has_result =
        !assembly_matches(opcode, "st.* red.* bra* brx* call* bar.sync barrier.sync*");
    for (uint32_t i = 0; i < line->operands.count; i++) {
        const char *operand = line->operands.items[i];
        StringList *registers = i == 0 && has_result ? &line->writes : &line->reads;
        StringList words = assembly_words(arena, operand, "%_$");
        LIST_EACH(word, &words) {
            LIST_PUSH(arena, *operand == '[' ? &line->address_reads : registers, *word);
        }
    }
    if (assembly_matches(opcode, "addc* subc* madc*"))
        LIST_PUSH(arena, &line->reads, "carry");
    if (strstr(opcode, ".cc"))
        LIST_PUSH(arena, &line->writes, "carry");
    bool stores = assembly_matches(opcode, "st.* red.* atom.* call*");
    bool is_global = strstr(opcode, ".global") != NULL;
    use_private_memory(arena, !is_global && string_starts_with(opcode, "ld."), !is_global && stores,
                       line);
    line->is_output = stores && !assembly_matches(opcode, "*.shared* *.local* *.param*");
    if (string_starts_with(opcode, "bra") && line->operands.count)
        line->target = line->operands.items[0];
    line->never_falls = !line->keeps_some && assembly_matches(opcode, "bra* ret exit");
}

AssemblyLines assembly_read_ptx(Arena *arena, const char *listing) {
    AssemblyLines lines = {0};
    StringList texts = assembly_split(arena, listing);
    LIST_EACH(text, &texts) {
        const char *code = arena_substring(arena, *text, strcspn(*text, "/"));
        const char *first_word = arena_substring(arena, code, strcspn(code, " \t"));
        if (push_label(arena, first_word, &lines) || !strchr(code, ';') ||
            !(islower((unsigned char)*code) || *code == '@'))
            continue;
        AssemblyLine line = {*text};
        assembly_parse(arena, read_guard(arena, code, &line), ";", &line);
        describe_ptx(arena, &line);
        LIST_PUSH(arena, &lines, line);
    }
    return lines;
}
