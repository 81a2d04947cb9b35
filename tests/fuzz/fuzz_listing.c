/* Any text can be decoded for the emulators, and sliced. The first byte says whose listing it is.
 */
#include "reducer/localize/bisect/slice.h"
#include "runners/emulators/amdgpu/decode/decoder.h"
#include "runners/emulators/amdgpu/ops/opcodes.h"
#include "runners/emulators/sass/decode/decoder.h"
#include "runners/emulators/sass/ops/opcodes.h"
#include "tests/fuzz/target.h"

static void decode_sass(Arena *arena, const char *text) {
    static Arena tables;
    static const SassDecoder *decoder;
    if (!decoder)
        decoder = sass_decoder_create(&tables, sass_opcode_families);
    SassListing listing = sass_listing_read(arena, bytes_of_string(text));
    for (uint32_t section = 0; section < listing.sections.count; section++) {
        SassCode code = sass_decode(decoder, arena, &listing, &(ElfFile){0}, section);
        for (uint32_t i = 0; i < code.count; i++)
            fuzz_require(code.instructions[i].opcode || code.instructions[i].problem,
                         "an instruction has an opcode or a problem", text);
    }
}

static void decode_gcn(Arena *arena, const char *text) {
    static Arena tables;
    static GcnOpcodeTable opcodes;
    if (!opcodes.rows.count)
        opcodes = gcn_opcode_table(&tables, &(Arch){ARCH_AMD, "gfx950", GFX950});
    GcnDecoder decoder = {.opcodes = opcodes};
    StringList lines = assembly_split(arena, text);
    LIST_EACH(line, &lines) {
        GcnInstruction instruction = {0};
        const char *problem = gcn_decode_text(&decoder, *line, &instruction);
        fuzz_require(instruction.opcode || problem, "an instruction has an opcode or a problem",
                     *line);
    }
    arena_free(&decoder.arena);
}

static const struct {
    char letter;
    void (*decode)(Arena *arena, const char *text);
    AssemblyReader *read;
} kinds[] = {
    {'s', decode_sass, NULL},       {'g', decode_gcn, NULL},        {'S', NULL, assembly_read_sass},
    {'G', NULL, assembly_read_gcn}, {'X', NULL, assembly_read_x86}, {'P', NULL, assembly_read_ptx},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    const char *text = fuzz_text(&arena, data, size).data;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (*text != kinds[i].letter)
            continue;
        if (kinds[i].decode) {
            kinds[i].decode(&arena, text + 1);
        } else {
            AssemblyLines lines = kinds[i].read(&arena, text + 1);
            Slice slice = slice_lines(&arena, &lines, size % 2);
            fuzz_require(slice.instructions <= slice.listed, "a slice is part of its listing",
                         text);
        }
    }
    arena_free(&arena);
    return 0;
}
