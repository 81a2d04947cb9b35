#include "tests/oracle/reference/ptx/run_support.h"

#include <string.h>

Outcome test_run_ptx(const Module *module, const Launch *launch, const ReferenceOptions *options) {
    Error err;
    Outcome outcome;
    REQUIRE_OK(ptx_reference_run(test_arena(), module, launch, options, &outcome, &err), err);
    return outcome;
}

const char *test_ptx_kernel(const char *declarations, const char *body) {
    return arena_printf(test_arena(),
                        "%s.entry kernel(.param .u64 out) { "
                        ".reg .b32 %%r<16>, %%t; .reg .b64 %%d<8>, %%out; .reg .b16 %%h<8>; "
                        ".reg .pred %%p<8>; ld.param.u64 %%out, [out]; "
                        "cvta.to.global.u64 %%out, %%out; mov.u32 %%t, %%tid.x; %s\n}\n",
                        declarations, body);
}

StringList test_split(const char *text, const char *separators) {
    StringList parts = {0};
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        LIST_PUSH(test_arena(), &parts, arena_substring(test_arena(), text, length));
        text += length;
    }
    return parts;
}

uint64_t test_buffer_bits(const Buffer *buffer, size_t offset, size_t size, uint64_t *known) {
    REQUIRE(offset + size <= buffer->size);
    uint64_t bits = 0;
    *known = low_mask(8 * (unsigned)size);
    memcpy(&bits, buffer->bytes + offset, size);
    if (buffer->known)
        memcpy(known, buffer->known + offset, size);
    return bits;
}
