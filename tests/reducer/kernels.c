#include "tests/reducer/kernels.h"

#include <string.h>

#include "core/kernel_file/load.h"
#include "generator/generator.h"
#include "oracle/reference/reference.h"
#include "runners/target.h"
#include "tests/support/test.h"

Kernel random_kernel(uint64_t seed, uint32_t instructions) {
    Target target = target_default(&target_kinds[seed % target_kind_count], NULL);
    GeneratorOptions options = {target.kind->language, target.arch, seed, instructions,
                                .launches = 1};
    return generate_kernel(test_arena(), &options, NULL);
}

Kernel parsed_kernel(const char *text) {
    KernelFile file;
    Error err;
    REQUIRE_OK(kernel_file_parse(test_arena(), "test", bytes_of_string(text), &file, &err), err);
    file.kernel.original = (Bytes){0};
    return file.kernel;
}

Kernel ptx_kernel_around(const char *body) {
    return parsed_kernel(
        arena_printf(test_arena(),
                     "// lanesmith: --block 1 --arg u32=7 --arg u32[1]\n"
                     ".version 8.8\n.target sm_90\n.address_size 64\n"
                     ".visible .entry k(.param .b32 in, .param .b64 out) {\n"
                     ".reg .b32 %%r<10>; .reg .pred %%p<4>; .reg .b64 %%o;\n"
                     "ld.param.b32 %%r1, [in];\n%s\n"
                     "ld.param.b64 %%o, [out]; st.global.b32 [%%o], %%r0; ret; }\n",
                     body));
}

const char *kernel_text(const Kernel *kernel) {
    Text text = {0};
    kernel_print(kernel, 0, NULL, &(PrintOptions){0}, &text);
    return text_finish(&text, test_arena()).data;
}

Outcome reference_outcome(const Kernel *kernel) {
    Outcome outcome;
    Error err;
    REQUIRE_OK(reference_run(test_arena(), kernel->module, kernel->launches.items,
                             &(ReferenceOptions){0}, &outcome, &err),
               err);
    if (outcome.status != RUN_OK)
        test_fail_at(__FILE__, __LINE__,
                     arena_printf(test_arena(), "%s\n%s", outcome.detail, kernel_text(kernel)));
    return outcome;
}

/* The buffers that a run changes, one after another. */
static Bytes written_bytes(const Kernel *kernel) {
    Outcome outcome = reference_outcome(kernel);
    Text bytes = {0};
    for (uint32_t i = 0; i < outcome.buffer_count; i++) {
        const Buffer *buffer = &outcome.buffers[i];
        if (buffer->size &&
            memcmp(buffer->bytes, kernel->launches.items->args.items[i].bytes, buffer->size) != 0)
            text_append_bytes(&bytes, buffer->bytes, buffer->size);
    }
    return text_finish(&bytes, test_arena());
}

void assert_same_outputs(const Kernel *original, const Kernel *changed) {
    Bytes before = written_bytes(original), after = written_bytes(changed);
    assert_true(before.size > 0);
    assert_int_equal(before.size, after.size);
    assert_memory_equal(before.data, after.data, before.size);
}
