/* assembly_read_gcn: the text of listing.h as lines, with the uses that the decoder finds. */
#include "runners/machine/listing/assembly.h"

#include <string.h>

#include "runners/emulators/amdgpu/decode/decoder.h"
#include "runners/emulators/amdgpu/decode/uses.h"
#include "runners/emulators/amdgpu/ops/opcodes.h"

typedef struct Reader {
    Arena *arena;
    GcnDecoder decoder;
    bool is_indexed;  /* between s_set_gpr_idx_on and s_set_gpr_idx_off */
    bool is_masked;   /* some line may switch lanes off */
    IndexList masked; /* the lines that write only the lanes that are on */
} Reader;

/* A listing does not name its processor, so each one's table is tried. A table is made on first
 * use, and kept as long as the process. */
static bool decode(GcnDecoder *decoder, const char *text, GcnInstruction *instruction) {
    static GcnOpcodeTable tables[COUNT_OF(gcn_processors)];
    static Arena arena;
    for (size_t i = 0; i < COUNT_OF(gcn_processors); i++) {
        if (!tables[i].rows.count)
            tables[i] = gcn_opcode_table(&arena, &(Arch){ARCH_AMD, .number = gcn_processors[i]});
        decoder->opcodes = tables[i];
        *instruction = (GcnInstruction){0};
        if (!gcn_decode_text(decoder, text, instruction))
            return true;
    }
    return false;
}

static bool is_exec(unsigned number) {
    return number == REGISTER_EXEC || number == REGISTER_EXEC + 1;
}

/* Coverage knows EXEC by its name, which both halves share. */
static const char *name_register(Arena *arena, unsigned number) {
    return is_exec(number) ? "exec" : arena_printf(arena, "%u", number);
}

static void describe(Reader *reader, const char *text, uint32_t index, AssemblyLine *line) {
    GcnInstruction instruction;
    if (!decode(&reader->decoder, text, &instruction)) {
        assembly_assume_worst(reader->arena, line);
        reader->is_masked = true;
        return;
    }
    InstructionUses uses = gcn_uses(&instruction, reader->is_indexed);
    assembly_add_uses(reader->arena, &uses, name_register, line);
    for (const RegisterUse *use = uses.items; use < uses.items + uses.count; use++) {
        if (use_is_write(use) && use->first >= GCN_USE_FIRST_VECTOR)
            LIST_PUSH(reader->arena, &reader->masked, index);
        if (use_is_write(use) && is_exec(use->first)) {
            reader->is_masked = true;
            line->keeps_some |= use->count == 1;
        }
    }
    if (string_starts_with(line->opcode, "s_set_gpr_idx_"))
        reader->is_indexed = !string_ends_with(line->opcode, "_off");
}

AssemblyLines assembly_read_gcn(Arena *arena, const char *listing) {
    static const char branch_note[] = "; to ";
    Reader reader = {arena};
    AssemblyLines lines = {0};
    StringList texts = assembly_split(arena, listing);
    const char *function = "";
    uint32_t function_start = 0;
    LIST_EACH(text, &texts) {
        size_t offset_length = strcspn(*text, " ");
        const char *rest = *text + offset_length, *note = strstr(*text, branch_note);
        if (!*rest) {
            function = *text;
            function_start = lines.count;
            continue;
        }
        AssemblyLine line = {*text,
                             arena_printf(arena, "%s%.*s", function, (int)offset_length, *text),
                             .is_entry = lines.count > 0 && lines.count == function_start};
        if (note)
            line.target = arena_printf(arena, "%s%s", function, note + strlen(branch_note));
        assembly_parse(arena, rest, ";", &line);
        describe(&reader, arena_substring(arena, rest, strcspn(rest, ";")), lines.count, &line);
        LIST_PUSH(arena, &lines, line);
    }
    LIST_EACH(index, &reader.masked) {
        lines.items[*index].keeps_some |= reader.is_masked;
    }
    arena_free(&reader.decoder.arena);
    return lines;
}
