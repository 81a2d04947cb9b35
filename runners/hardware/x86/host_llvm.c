#include "runners/hardware/x86/host.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

/* LLVM-C does not list a named CPU's features, so its code is simply tried: what the host
 * lacks raises SIGILL. The exceptions are lzcnt and tzcnt, which quietly run as bsr and bsf. */
static const struct {
    const char *name;
    uint32_t level;
    bool fails_quietly;
} level_features[] = {
    {"cx16", 2},      {"sahf", 2},        {"popcnt", 2},   {"sse3", 2},     {"sse4.1", 2},
    {"sse4.2", 2},    {"ssse3", 2},       {"avx", 3},      {"avx2", 3},     {"bmi2", 3},
    {"bmi", 3, true}, {"lzcnt", 3, true}, {"f16c", 3},     {"fma", 3},      {"movbe", 3},
    {"avx512f", 4},   {"avx512bw", 4},    {"avx512cd", 4}, {"avx512dq", 4}, {"avx512vl", 4},
};

static const char *take_message(Arena *arena, char *message) {
    const char *copy = arena_string(arena, message);
    LLVMDisposeMessage(message);
    return copy;
}

const char *host_name(Arena *arena) {
    return take_message(arena, LLVMGetHostCPUName());
}

const char *host_features(Arena *arena) {
    return take_message(arena, LLVMGetHostCPUFeatures());
}

static bool has_feature(const char *features, const char *name) {
    size_t length = strlen(name);
    for (const char *plus = features; (plus = strchr(plus, '+')); plus++)
        if (strcspn(plus + 1, ",") == length && strncmp(plus + 1, name, length) == 0)
            return true;
    return false;
}

const char *host_missing_feature(const Arch *arch, const char *features) {
    for (size_t i = 0; i < COUNT_OF(level_features); i++) {
        bool is_needed = arch->number ? level_features[i].level <= arch->number
                                      : level_features[i].fails_quietly;
        if (is_needed && !has_feature(features, level_features[i].name))
            return level_features[i].name;
    }
    return NULL;
}
