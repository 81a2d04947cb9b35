#include "tests/fuzz/listing_gcn.h"

#include "runners/emulators/amdgpu/decode/decoder.h"
#include "runners/emulators/amdgpu/ops/opcodes.h"
#include "runners/machine/listing/assembly.h"
#include "tests/fuzz/target.h"

void decode_gcn(Arena *arena, const char *text) {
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
