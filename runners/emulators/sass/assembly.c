/* assembly_read_sass: nvdisasm's text as lines, with the uses that the decoder finds. */
#include "runners/machine/listing/assembly.h"

#include <string.h>

#include "runners/emulators/sass/decode/decoder.h"
#include "runners/emulators/sass/decode/uses.h"
#include "runners/emulators/sass/ops/opcodes.h"

/* Made on first use, and kept as long as the process. */
static const SassDecoder *shared_decoder(void) {
    static Arena arena;
    static const SassDecoder *decoder;
    if (!decoder)
        decoder = sass_decoder_create(&arena, sass_opcode_families);
    return decoder;
}

static const char *name_register(Arena *arena, unsigned number) {
    return arena_printf(arena, "%u", number);
}

/* What follows the address in a comment at the start of a line, or NULL if there is none. */
static const char *after_address(const char *text) {
    const char *end = string_starts_with(text, "/*") ? strstr(text, "*/") : NULL;
    return end ? end + strlen("*/") : NULL;
}

/* `labels` gives the index of each label's line. */
static void describe(Arena *arena, const Map *labels, const AssemblyLines *lines,
                     AssemblyLine *line) {
    const char *text = after_address(line->text);
    text += strspn(text, " ");
    SassInstruction instruction =
        sass_decode_text(shared_decoder(), arena, labels, (Bytes){text, strcspn(text, ";")});
    if (!instruction.opcode) {
        assembly_assume_worst(arena, line);
        return;
    }
    InstructionUses uses = sass_uses(&instruction);
    assembly_add_uses(arena, &uses, name_register, line);
    const SassOperand *target = sass_direct_target(&instruction);
    if (target && (uint32_t)target->value < lines->count)
        line->target = lines->items[(uint32_t)target->value].label;
}

AssemblyLines assembly_read_sass(Arena *arena, const char *listing) {
    AssemblyLines lines = {0};
    Map labels = {0};
    bool has_code = false;
    StringList texts = assembly_split(arena, listing);
    LIST_EACH(text, &texts) {
        const char *rest = after_address(*text);
        if (assembly_push_label(arena, *text, &lines)) {
            AssemblyLine *line = &lines.items[lines.count - 1];
            map_put(arena, &labels, line->label, strlen(line->label), lines.count - 1);
            /* The kernel's subroutines follow it. Only local labels start with a dot. */
            line->is_entry = has_code && *line->label != '.';
        } else if (rest) {
            AssemblyLine line = {arena_printf(arena, "%.*s  %s", (int)(rest - *text), *text,
                                              rest + strspn(rest, " "))};
            assembly_parse(arena, rest, ";", &line);
            LIST_PUSH(arena, &lines, line);
            has_code = true;
        }
    }
    LIST_EACH(line, &lines) {
        if (line->opcode)
            describe(arena, &labels, &lines, line);
    }
    return lines;
}
