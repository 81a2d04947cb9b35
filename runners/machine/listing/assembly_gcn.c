/* What GCN instructions read and write; assembly.h declares it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runners/machine/listing/assembly.h"

#define ACCESSES "global_* flat_* scratch_* buffer_* ds_* s_load* s_buffer_*"
#define STORES "*_store* ds_write*"
#define LANE_MOVES "ds_bpermute* ds_permute* ds_swizzle*"

enum { MOST_REGISTERS = 512 };

/* Takes v3, s[4:7] and vcc. The halves of vcc and exec are not told apart. */
static void add_registers(Arena *arena, const char *operand, StringList *registers) {
    StringList words = assembly_words(arena, operand, "_[:");
    LIST_EACH(word, &words) {
        const char *number = *word + 1 + ((*word)[1] == '[');
        if (assembly_matches(*word, "vcc* exec* m0"))
            LIST_PUSH(arena, registers, arena_substring(arena, *word, strcspn(*word, "_")));
        if (!strchr("vsa", **word) || !isdigit((unsigned char)*number))
            continue;
        char *end;
        unsigned long first = strtoul(number, &end, 10);
        unsigned long last = *end == ':' ? strtoul(end + 1, NULL, 10) : first;
        for (; first <= MIN_OF(last, MOST_REGISTERS); first++)
            LIST_PUSH(arena, registers, arena_printf(arena, "%c%lu", **word, first));
    }
}

static uint32_t count_results(const AssemblyLine *line) {
    if (assembly_matches(line->opcode, STORES " s_cmp* s_bitcmp* s_cbranch* s_setpc* s_setreg*"))
        return 0;
    if (strstr(line->opcode, "_atomic_"))
        return assembly_matches(line->text, "*glc* *sc0*");
    if (string_starts_with(line->opcode, "ds_"))
        return assembly_matches(line->opcode, "ds_read* *_rtn* " LANE_MOVES);
    return assembly_matches(line->opcode, "*_co_* v_mad_u64* v_mad_i64* v_div_scale* *_swap_b32*")
               ? 2
               : 1;
}

static bool is_address(const AssemblyLine *line, uint32_t operand, uint32_t results) {
    if (!assembly_matches(line->opcode, ACCESSES) || assembly_matches(line->opcode, LANE_MOVES))
        return false;
    if (assembly_matches(line->opcode, "*_load* ds_read*"))
        return true;
    if (string_starts_with(line->opcode, "buffer_"))
        return operand > 0;
    return string_starts_with(line->opcode, "ds_") ? operand == results : operand != results + 1;
}

static void add_implicit(Arena *arena, AssemblyLine *line) {
    static const struct {
        const char *opcodes, *name;
        bool writes;
    } implicit[] = {
        {"s_addc* s_subb* s_cselect* s_cmov* s_cbranch_scc*", "scc"},
        {"s_add* s_sub* s_min* s_max* s_and* s_or* s_xor* s_nand* s_nor* s_xnor* s_not* s_lsh* "
         "s_ashr* s_bfe* s_abs* s_bcnt* s_cmp* s_bitcmp*",
         "scc", true},
        {"v_div_fmas* s_cbranch_vcc*", "vcc"},
        {"v_* global_* flat_* scratch_* buffer_* ds_* *saveexec* s_cbranch_exec*", "exec"},
        {"*saveexec* v_cmpx*", "exec", true},
        {"flat_* scratch_* buffer_* ds_*", PRIVATE_MEMORY},
        {"flat_store* scratch_store* buffer_store*", PRIVATE_MEMORY, true},
    };
    for (size_t i = 0; i < COUNT_OF(implicit); i++)
        if (assembly_matches(line->opcode, implicit[i].opcodes))
            LIST_PUSH(arena, implicit[i].writes ? &line->writes : &line->reads, implicit[i].name);
    if (string_starts_with(line->opcode, "ds_") &&
        !assembly_matches(line->opcode, "ds_read* " LANE_MOVES))
        LIST_PUSH(arena, &line->writes, PRIVATE_MEMORY);
}

/* `is_masked`: some lanes may be switched off, and keep their vector registers. */
static void describe(Arena *arena, bool is_masked, AssemblyLine *line) {
    uint32_t results = count_results(line);
    for (uint32_t i = 0; i < line->operands.count; i++) {
        StringList *sources = is_address(line, i, results) ? &line->address_reads : &line->reads;
        add_registers(arena, line->operands.items[i], i < results ? &line->writes : sources);
    }
    add_implicit(arena, line);
    const char *result = results && line->operands.count ? line->operands.items[0] : "";
    line->keeps_some =
        (is_masked && assembly_matches(result, "v* a*") && !string_starts_with(result, "vcc")) ||
        assembly_matches(result, "vcc_* exec_*") ||
        assembly_matches(line->text, "*PRESERVE* *op_sel:*") ||
        assembly_matches(line->opcode,
                         "*mac_* *c_f32_f16* v_dot2c* v_dot4c* v_dot8c* *_dpp *_d16* *mixlo* "
                         "*mixhi* *_swap_b32* v_writelane* *pk_fp8* *pk_bf8* s_addk* s_mulk* "
                         "s_cmov* s_bitset*");
    line->is_output = assembly_matches(
        line->opcode, "global_store* global_atomic* flat_store* flat_atomic* s_swappc*");
    line->never_falls = assembly_matches(line->opcode, "s_branch s_endpgm s_setpc*");
}

AssemblyLines assembly_read_gcn(Arena *arena, const char *listing) {
    static const char branch_note[] = "; to ";
    AssemblyLines lines = {0};
    StringList texts = assembly_split(arena, listing);
    const char *function = "";
    LIST_EACH(text, &texts) {
        size_t offset_length = strcspn(*text, " ");
        if (!(*text)[offset_length]) {
            function = *text;
            continue;
        }
        const char *note = strstr(*text, branch_note);
        AssemblyLine line = {*text,
                             arena_printf(arena, "%s%.*s", function, (int)offset_length, *text)};
        if (note)
            line.target = arena_printf(arena, "%s%s", function, note + strlen(branch_note));
        assembly_parse(arena, *text + offset_length, ";", &line);
        LIST_PUSH(arena, &lines, line);
    }
    bool is_masked = strstr(listing, "exec") != NULL;
    LIST_EACH(line, &lines) {
        describe(arena, is_masked, line);
    }
    return lines;
}
