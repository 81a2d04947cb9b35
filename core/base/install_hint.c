#include "core/base/install_hint.h"

#include "core/base/file.h"
#include "core/base/self.h"

typedef struct Provider {
    const char *tool;
    const char *product;         /* that has it */
    const char *setup_arguments; /* with which scripts/setup installs it, even without root */
} Provider;

static const Provider providers[] = {
    {"ptxas", "the CUDA toolkit", "nvidia"},
    {"nvcc", "the CUDA toolkit", "nvidia"},
    {"nvdisasm", "the CUDA toolkit", "nvidia"},
    {"nvvm", "the CUDA toolkit", "nvidia"},
    {"opt", "llvm-22", "llvm 22"},
    {"llc", "llvm-22", "llvm 22"},
    {"clang", "clang-22", "llvm 22"},
    {"llvm-objdump", "llvm-22", "build"},
    {"ld.lld", "lld-22", "build"},
};

static const char *provider_hint(Arena *arena, const Provider *provider) {
    Error ignored;
    const char *scripts = self_data_folder(arena, "scripts", &ignored);
    Text hint = {0};
    text_printf(&hint, "install %s", provider->product);
    if (scripts) {
        text_append(&hint, ", or run: ");
        text_append_shell_word(&hint, path_join(arena, scripts, "setup"));
        text_printf(&hint, " %s", provider->setup_arguments);
    }
    return text_finish(&hint, arena).data;
}

const char *install_hint(Arena *arena, const char *name) {
    for (size_t i = 0; i < COUNT_OF(providers); i++)
        if (string_equal(providers[i].tool, name))
            return provider_hint(arena, &providers[i]);
    return "install it and put it on PATH";
}
