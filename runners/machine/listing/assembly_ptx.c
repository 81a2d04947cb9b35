/* assembly_read_ptx: the lines come from the text, and what they use from core/ptx's reader. */
#include <ctype.h>
#include <string.h>

#include "core/ptx/ptx.h"
#include "core/ptx/table.h"
#include "runners/machine/listing/assembly.h"

#define CARRY_FLAG "carry"

/* A register is named by two indices, since scopes and functions reuse the names in the text. */
static void add_registers(Arena *arena, uint32_t function, const Operand *operand,
                          StringList *names, AssemblyLine *line) {
    if (operand->kind == OPERAND_VARIABLE)
        LIST_PUSH(arena, names, arena_printf(arena, "%u.%u", function, operand->index));
    if (operand->kind == OPERAND_ADDRESS)
        add_registers(arena, function, operand->items, &line->address_reads, line);
    for (uint32_t i = 0; operand->kind == OPERAND_LIST && i < operand->count; i++)
        add_registers(arena, function, &operand->items[i], names, line);
}

static unsigned memory_use(const Instr *instr) {
    PtxAction action = ptx_op_action(ptx_op_of(instr));
    /* A copy counts where it is issued, and not where it is awaited. */
    if (action == PTX_DO_COPY_ASYNC || action == PTX_DO_WAIT_COPIES)
        return action == PTX_DO_COPY_ASYNC ? READS_GLOBAL | WRITES_PRIVATE : 0;
    Effects effects = ptx_effects(instr);
    unsigned use = (effects & EFFECT_READS_MEMORY ? READS_GENERIC : 0) |
                   (effects & EFFECT_WRITES_MEMORY ? WRITES_GENERIC : 0);
    switch (ptx_space(instr)) {
    case SPACE_GENERIC: return use;
    case SPACE_GLOBAL:
    case SPACE_CONSTANT: return use & UPDATES_GLOBAL;
    default: return use & UPDATES_PRIVATE;
    }
}

static ControlFlow control_flow(const Function *function, const Instr *instr) {
    switch (ptx_op_action(ptx_op_of(instr))) {
    case PTX_DO_BRANCH:
    case PTX_DO_BRANCH_INDEXED: return FLOW_BRANCH;
    case PTX_DO_CALL: return FLOW_CALL;
    case PTX_DO_RETURN: return function->is_kernel ? FLOW_EXIT : FLOW_RETURN;
    case PTX_DO_EXIT: return FLOW_EXIT;
    case PTX_DO_TRAP: return FLOW_TRAP;
    default: return FLOW_NEXT;
    }
}

/* A line may hold several instructions, and then has the uses of them all. */
static void add_instr(Arena *arena, const Module *module, uint32_t index, const Instr *instr,
                      AssemblyLine *line) {
    const Function *function = &module->functions.items[index];
    Effects effects = ptx_effects(instr);
    /* A line has one flow, which cannot describe what follows a jump. */
    if (effects & EFFECT_UNKNOWN || line->flow != FLOW_NEXT) {
        assembly_assume_worst(arena, line);
        line->never_falls = false;
        return;
    }
    add_registers(arena, index, &instr->guard, &line->reads, line);
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        add_registers(arena, index, operand, i < instr->result_count ? &line->writes : &line->reads,
                      line);
        if (operand->kind == OPERAND_BLOCK && line->operands.count)
            line->target = line->operands.items[0];
    }
    if (effects & EFFECT_READS_CARRY)
        LIST_PUSH(arena, &line->reads, CARRY_FLAG);
    if (effects & EFFECT_WRITES_CARRY)
        LIST_PUSH(arena, &line->writes, CARRY_FLAG);
    InstructionUses uses = {.memory = memory_use(instr),
                            .flow = control_flow(function, instr),
                            .is_conditional = instr->guard.kind != OPERAND_NONE};
    assembly_add_uses(arena, &uses, NULL, line);
}

static void parse_line(Arena *arena, AssemblyLine *line) {
    if (!line->opcode)
        assembly_parse(arena, line->text, ";/", line);
}

static void describe_function(Arena *arena, const Module *module, uint32_t index,
                              AssemblyLine *lines) {
    const Function *function = &module->functions.items[index];
    bool is_entry = !function->is_kernel;
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            if (ptx_op_of(instr) == &ptx_pragma_op || ptx_op_of(instr) == &ptx_label_op)
                continue;
            AssemblyLine *line = &lines[instr->line - 1];
            parse_line(arena, line);
            add_instr(arena, module, index, instr, line);
            line->is_entry |= is_entry;
            is_entry = false;
        }
    }
}

/* Coverage reads one kernel of a batch, without the declarations that the reader needs. It wants
 * to know which line feeds which, so the first operand is taken to be the result. */
static void describe_fragment(Arena *arena, AssemblyLine *line) {
    if (!strchr(line->text, ';') || !(islower((unsigned char)*line->text) || *line->text == '@'))
        return;
    parse_line(arena, line);
    assembly_assume_worst(arena, line);
    for (uint32_t i = 0; i < line->operands.count; i++) {
        const char *operand = line->operands.items[i];
        StringList words = *operand == '[' ? (StringList){0} : assembly_words(arena, operand, "%_");
        LIST_EACH(word, &words) {
            LIST_PUSH(arena, i == 0 ? &line->writes : &line->reads, *word);
        }
    }
}

AssemblyLines assembly_read_ptx(Arena *arena, const char *listing) {
    StringList texts = assembly_split(arena, listing);
    AssemblyLine *described = ARENA_ARRAY(arena, AssemblyLine, texts.count);
    Error ignored;
    const Module *module =
        ptx_language.read(arena, &(Source){"listing", bytes_of_string(listing)}, &ignored);
    for (uint32_t i = 0; i < texts.count; i++) {
        described[i].text = texts.items[i];
        if (!module)
            describe_fragment(arena, &described[i]);
    }
    for (uint32_t i = 0; module && i < module->functions.count; i++)
        describe_function(arena, module, i, described);

    AssemblyLines lines = {0};
    for (uint32_t i = 0; i < texts.count; i++) {
        const char *text = texts.items[i];
        assembly_push_label(arena, arena_substring(arena, text, strcspn(text, " \t/")), &lines);
        if (described[i].opcode)
            LIST_PUSH(arena, &lines, described[i]);
    }
    return lines;
}
