#include "core/base/install_hint.h"

#include "core/base/file.h"
#include "core/base/self.h"

/* Without a Debian package, it is NVIDIA's. */
static const struct {
    const char *tool, *package;
} providers[] = {
    {"ptxas", NULL},       {"nvcc", NULL},     {"nvdisasm", NULL},          {"nvvm", NULL},
    {"opt", "llvm-22"},    {"llc", "llvm-22"}, {"llvm-objdump", "llvm-22"}, {"ld.lld", "lld-22"},
    {"clang", "clang-22"},
};

static const char *nvidia_hint(Arena *arena) {
    Error ignored;
    const char *scripts = self_data_folder(arena, "scripts", &ignored);
    if (!scripts)
        return "install the CUDA toolkit";
    Text hint = {0};
    text_append(&hint, "install the CUDA toolkit, or run: ");
    text_append_shell_word(&hint, path_join(arena, scripts, "setup"));
    text_append(&hint, " nvidia");
    return text_finish(&hint, arena).data;
}

const char *install_hint(Arena *arena, const char *name) {
    for (size_t i = 0; i < COUNT_OF(providers); i++)
        if (string_equal(providers[i].tool, name))
            return providers[i].package ? arena_printf(arena, "as root, run: apt-get install %s",
                                                       providers[i].package)
                                        : nvidia_hint(arena);
    return "install it and put it on PATH";
}
