/* assembly_read_x86: we have no decoder for x86, so tables of mnemonics say what each line uses. */
#include <ctype.h>
#include <string.h>

#include "runners/machine/listing/assembly.h"

#define COMPARISONS "cmp test bt *comis* *ptest vtestp* kortest* ktest*"
#define WIDE_ARITHMETIC "mul div idiv"

static const char *const legacy_registers[][2] = {
    {"rax", "rax eax ax al ah"}, {"rbx", "rbx ebx bx bl bh"}, {"rcx", "rcx ecx cx cl ch"},
    {"rdx", "rdx edx dx dl dh"}, {"rsi", "rsi esi si sil"},   {"rdi", "rdi edi di dil"},
    {"rbp", "rbp ebp bp bpl"},
};

/* The whole register that a word names a part of, or NULL. */
static const char *whole_register(Arena *arena, const char *word) {
    for (size_t i = 0; i < COUNT_OF(legacy_registers); i++)
        if (assembly_matches(word, legacy_registers[i][1]))
            return legacy_registers[i][0];
    if (assembly_matches(word, "xmm* ymm* zmm*") && isdigit((unsigned char)word[3]))
        return arena_printf(arena, "x%s", word + 1);
    bool is_numbered = strchr("rk", *word) && isdigit((unsigned char)word[1]);
    return is_numbered ? arena_substring(arena, word, strcspn(word, "dwb")) : NULL;
}

static void add_registers(Arena *arena, const char *text, StringList *registers) {
    StringList words = assembly_words(arena, text, "");
    LIST_EACH(word, &words) {
        const char *name = whole_register(arena, *word);
        if (name)
            LIST_PUSH(arena, registers, name);
    }
}

static void add_implicit(Arena *arena, const char *opcode, AssemblyLine *line) {
    static const struct {
        const char *opcodes, *reads, *writes;
    } implicit[] = {
        {"mul", "rax", "rax rdx flags"},
        {"div idiv", "rax rdx", "rax rdx"},
        {"mulx", "rdx", ""},
        {"cdq cqo cwd", "rax", "rdx"},
        {"cdqe cwde cbw", "rax", "rax"},
        {"cmpxchg", "rax", "rax flags"},
        {"cmpxchg16b", "rax rbx rcx rdx", "rax rdx flags"},
        {"call", "rdi rsi rdx rcx xmm0 xmm1 xmm2", "rax rdx xmm0"},
        {"push", PRIVATE_MEMORY, PRIVATE_MEMORY},
        {"pop", PRIVATE_MEMORY, ""},
        {"blendv* pblendvb", "xmm0", ""},
        {"set* cmov* j* adc sbb", "flags", ""},
        {"inc dec sh* sar rol ror", "flags", "flags"},
        {COMPARISONS " add sub adc sbb and andn or xor neg imul xadd bs* bl* *cnt", "", "flags"},
    };
    for (size_t i = 0; i < COUNT_OF(implicit); i++) {
        for (int writes = 0; writes <= 1 && assembly_matches(opcode, implicit[i].opcodes);
             writes++) {
            StringList names =
                assembly_words(arena, writes ? implicit[i].writes : implicit[i].reads, "");
            LIST_EACH(name, &names) {
                LIST_PUSH(arena, writes ? &line->writes : &line->reads, *name);
            }
        }
    }
}

static bool replaces_result(const char *opcode, const AssemblyLine *line) {
    const char *result = line->operands.items[0];
    if (assembly_matches(result, "*l *h ax bx cx dx si di bp *b *w *}"))
        return false;
    if (*opcode == 'v' || *opcode == 'k')
        return !assembly_matches(opcode, "vfm* vfnm* vpermi2* vpermt2* vpternlog* vpdp* *gather*");
    return assembly_matches(opcode,
                            "mov movabs movz* movsx* movd movq movdq* movap* movup* lea pop "
                            "*cnt andn shlx shrx sarx rorx pshuf* pmov* pextr* cvtt*") ||
           (string_equal(opcode, "imul") && line->operands.count == 3);
}

static void describe_operand(Arena *arena, const char *operand, bool is_result, bool has_frame,
                             AssemblyLine *line) {
    bool is_memory = strchr(operand, '[') && !string_equal(line->opcode, "lea");
    if (!is_memory) {
        add_registers(arena, operand, is_result ? &line->writes : &line->reads);
        return;
    }
    bool on_stack = strstr(operand, "[rsp") || (has_frame && strstr(operand, "[rbp"));
    add_registers(arena, operand, &line->address_reads);
    if (on_stack)
        LIST_PUSH(arena, &line->reads, PRIVATE_MEMORY);
    if (on_stack && is_result)
        LIST_PUSH(arena, &line->writes, PRIVATE_MEMORY);
    line->is_output |= is_result && !on_stack;
}

static void describe(Arena *arena, bool has_frame, AssemblyLine *line) {
    const StringList *operands = &line->operands;
    bool is_wide_product = string_equal(line->opcode, "imul") && operands->count == 1;
    const char *opcode = is_wide_product ? "mul" : line->opcode;
    line->never_falls = assembly_matches(opcode, "jmp ret ud2");
    line->flow = string_equal(opcode, "ud2") ? FLOW_TRAP : FLOW_NEXT;
    if (*opcode == 'j' && operands->count && string_starts_with(operands->items[0], "0x")) {
        const char *address = operands->items[0] + strlen("0x");
        line->target = arena_substring(arena, address, strcspn(address, " "));
    }
    uint32_t results = assembly_matches(opcode, "xchg xadd mulx") ? 2 : 1;
    if (assembly_matches(opcode, COMPARISONS " " WIDE_ARITHMETIC " push j* call *nop*"))
        results = 0;
    for (uint32_t i = 0; i < operands->count; i++)
        describe_operand(arena, operands->items[i], i < results, has_frame, line);
    bool is_zeroing =
        assembly_matches(opcode, "*xor*") && operands->count >= 2 &&
        string_equal(operands->items[operands->count - 1], operands->items[operands->count - 2]);
    if (is_zeroing)
        line->reads.count = 0;
    /* As reads, and not with keeps_some, which would keep the old flags alive too. */
    if (results && operands->count && !is_zeroing && !replaces_result(opcode, line)) {
        LIST_EACH(name, &line->writes) {
            LIST_PUSH(arena, &line->reads, *name);
        }
    }
    add_implicit(arena, opcode, line);
    line->is_output |= string_equal(opcode, "call");
}

AssemblyLines assembly_read_x86(Arena *arena, const char *listing) {
    AssemblyLines lines = {0};
    StringList texts = assembly_split(arena, listing);
    bool has_frame = strstr(listing, "mov\trbp, rsp") != NULL;
    LIST_EACH(text, &texts) {
        size_t digits = strspn(*text, "0123456789abcdef");
        if (!digits || (*text)[digits] != ':')
            continue;
        const char *instruction = *text + digits + 1;
        instruction += strspn(instruction, " \t");
        AssemblyLine line = {arena_printf(arena, "%.*s:  %s", (int)digits, *text, instruction),
                             arena_substring(arena, *text, digits)};
        if (string_starts_with(instruction, "lock"))
            instruction += strlen("lock");
        assembly_parse(arena, instruction, "#", &line);
        describe(arena, has_frame, &line);
        LIST_PUSH(arena, &lines, line);
    }
    return lines;
}
