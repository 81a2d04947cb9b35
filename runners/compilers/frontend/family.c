/* frontend_family: whether C++ source is CUDA or HIP. */
#include "runners/compilers/frontend/frontend.h"

#include <string.h>

#include "core/base/file.h"
#include "core/kernel_file/comments.h"
#include "core/kernel_file/kind.h"

#define HIP_HEADER "hip/hip_"

enum { MOST_HEADERS = 64, LARGEST_HEADER = 1 << 20 };

static bool only_hip_has(const char *line) {
    static const char *const words[] = {HIP_HEADER, "__builtin_amdgcn_", "hipThreadIdx_",
                                        "hipMalloc", "hipLaunchKernelGGL"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (memmem(line, strcspn(line, "\n"), words[i], strlen(words[i])))
            return true;
    return false;
}

static bool is_always_hip(Arena *arena, const char *path, const char *code, uint32_t *headers);

/* For `include "NAME"` in the file at `path`. `headers` counts those read, which ends a cycle. */
static bool includes_hip(Arena *arena, const char *path, const char *directive, uint32_t *headers) {
    const char *name = directive + strcspn(directive, "\"\n");
    if (!string_starts_with(directive, "include") || *name++ != '"' || ++*headers > MOST_HEADERS)
        return false;
    const char *header = path_join(arena, path_folder(arena, path),
                                   arena_substring(arena, name, strcspn(name, "\"\n")));
    Bytes text;
    return file_read(arena, header, LARGEST_HEADER, &text, &(Error){""}) &&
           is_always_hip(arena, header, source_without_comments(arena, text.data), headers);
}

/* Portable source uses HIP's headers and names only under an #if. A header's guard is not one. */
static bool is_always_hip(Arena *arena, const char *path, const char *code, uint32_t *headers) {
    const char *first = code + strspn(code, " \t\n");
    if (*headers && string_starts_with(first, "#ifndef") &&
        string_starts_with(line_after(first), "#define"))
        code = line_after(first);
    uint32_t conditions = 0;
    for (const char *line = code; *line; line = line_after(line)) {
        const char *start = line + strspn(line, " \t");
        const char *directive = *start == '#' ? start + 1 + strspn(start + 1, " \t") : "";
        conditions += string_starts_with(directive, "if");
        conditions -= conditions && string_starts_with(directive, "endif");
        if (!conditions && !string_starts_with(directive, "define") &&
            (only_hip_has(line) || includes_hip(arena, path, directive, headers)))
            return true;
    }
    return false;
}

ArchFamily frontend_family(const char *path, Bytes text) {
    if (path_has_ending(path, ".hip") || path_has_ending(path, ".hip.txt"))
        return ARCH_AMD;
    Arena scratch = {0};
    const char *code = source_without_comments(&scratch, text.data);
    bool is_hip = is_always_hip(&scratch, path, code, &(uint32_t){0}) ||
                  (strstr(code, HIP_HEADER) && !strstr(code, "__HIP") && !strstr(code, "<cuda"));
    arena_free(&scratch);
    return is_hip ? ARCH_AMD : ARCH_NVIDIA;
}
