#include "tests/runners/emulators/sass/snippet.h"

#include "runners/emulators/sass/decode/scan.h"
#include "runners/emulators/sass/ops/opcodes.h"

enum { ARCHITECTURE = 90, FIRST_PARAMETER = 0x210 };

const SassDecoder *snippet_decoder(void) {
    static const SassDecoder *decoder;
    if (!decoder)
        decoder = sass_decoder_create(test_arena(), sass_opcode_families);
    return decoder;
}

Bytes snippet_listing(const char *code) {
    Bytes rest =
        bytes_of_string(arena_printf(test_arena(),
                                     "S2R R1, SR_TID.X; IMAD.WIDE R62, R1, 0x4, c[0x0][0x210]; %s;"
                                     "STG.E desc[UR4][R62.64], R0; EXIT",
                                     code));
    Text text = {0};
    text_append(&text, "\t.section\t.text.k,\"ax\",@progbits\nk:\n");
    for (unsigned offset = 0; rest.size > 0;) {
        scan_spaces(&rest);
        Bytes line = scan_until(&rest, ';');
        if (line.data[line.size - 1] == ':') {
            text_printf(&text, "%.*s\n", (int)line.size, line.data);
        } else {
            text_printf(&text, "        /*%04x*/   %.*s ;\n", offset, (int)line.size, line.data);
            offset += SASS_INSTRUCTION_BYTES;
        }
    }
    return text_finish(&text, test_arena());
}

Outcome snippet_run_listing(const SassDecoder *decoder, Arena *arena, Bytes listing,
                            uint32_t threads, RunRequest settings) {
    SassCubin *cubin =
        sass_cubin_create(arena, decoder, sass_chip(ARCHITECTURE), &(ElfFile){0}, listing);
    SassKernel kernel = {0};
    LIST_PUSH(arena, &kernel.parameters, (SassParameter){FIRST_PARAMETER, sizeof(uint64_t)});
    Launch launch = test_launch(arena_printf(arena, "--block %u --shared %d --arg u32[%u]", threads,
                                             SNIPPET_SHARED_BYTES, threads));
    settings.launch = &launch;
    return sass_emulate(arena, cubin, &kernel, &settings);
}

Outcome snippet_run(const char *code, uint32_t threads, RunRequest settings) {
    return snippet_run_listing(snippet_decoder(), test_arena(), snippet_listing(code), threads,
                               settings);
}

uint32_t snippet_result(const Outcome *outcome, uint32_t thread) {
    if (outcome->status != RUN_OK)
        test_fail_at(__FILE__, __LINE__, outcome->detail);
    uint32_t word;
    memcpy(&word, outcome->buffers[0].bytes + thread * sizeof word, sizeof word);
    return word;
}
