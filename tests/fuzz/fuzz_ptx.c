/* Any bytes are refused with a message, or give a module that survives printing and reading. */
#include "core/kernel_file/decode.h"
#include "core/ptx/ptx.h"
#include "tests/fuzz/target.h"

static Bytes print(Arena *arena, const Module *module) {
    Text text = {0};
    ptx_language.print(module, &(PrintOptions){0}, &text);
    return text_finish(&text, arena);
}

static void read_and_reprint(Arena *arena, Bytes text) {
    Error err = {""};
    const Module *module = ptx_language.read(arena, &(Source){"input", text, NULL}, &err);
    if (!module) {
        fuzz_require(string_starts_with(err.message, "input"), "a refusal names its file",
                     err.message);
        return;
    }
    Bytes printed = print(arena, module);
    const Module *again = ptx_language.read(arena, &(Source){"printed", printed, NULL}, &err);
    fuzz_require(again != NULL, "what is printed can be read", err.message);
    fuzz_require(module_instr_count(again) == module_instr_count(module),
                 "printing keeps every instruction", printed.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};

    Bytes text;
    if (source_decode(&arena, "input", fuzz_text(&arena, data, size), &text, &(Error){""}))
        read_and_reprint(&arena, text);
    arena_free(&arena);
    return 0;
}
