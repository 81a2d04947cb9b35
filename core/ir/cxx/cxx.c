#include "core/ir/cxx/cxx.h"

bool cxx_can_print(UNUSED const Module *module, Error *why_not) {
    return FAIL(why_not, "no instruction has a spelling in C++ yet");
}

void cxx_print(UNUSED const Module *module, UNUSED const PrintOptions *options, UNUSED Text *out) {
}

void cxx_print_batch(UNUSED const Module *const *modules, UNUSED uint32_t count,
                     UNUSED const PrintOptions *options, UNUSED Text *out) {
}

const Language cxx_language = {
    .name = "C++", .comment = "//", .print = cxx_print, .print_batch = cxx_print_batch};
