#include "core/source/load.h"

#include <string.h>

#include "core/base/file.h"
#include "core/ir/import/import.h"
#include "core/ptx/ptx.h"
#include "core/source/decode.h"

static const struct {
    const char *line_start;
    const Language *language;
} telltales[] = {
    {".version", &ptx_language}, {".target", &ptx_language}, {".visible", &ptx_language},
    {".entry", &ptx_language},   {"define ", &ir_language},  {"define\t", &ir_language},
    {"declare ", &ir_language},  {"target ", &ir_language},
};

static const Language *detect_language(const char *path, const char *text) {
    for (const char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\n");
        for (size_t i = 0; i < COUNT_OF(telltales); i++)
            if (string_starts_with(line, telltales[i].line_start))
                return telltales[i].language;
    }
    for (size_t i = 0; i < COUNT_OF(telltales); i++)
        if (string_ends_with(path, telltales[i].language->extension))
            return telltales[i].language;
    return NULL;
}

bool kernel_file_is_cpp(Arena *arena, const char *path, Bytes raw, Bytes *text) {
    if (ir_is_bitcode(raw))
        return false;
    *text = source_decode(arena, raw);
    if (strlen(text->data) != text->size || !text->data[strspn(text->data, " \t\n")])
        return false;
    bool has_kernel = strstr(text->data, "__global__");
    if (string_ends_with(path, ".cu") || string_ends_with(path, ".hip"))
        return has_kernel || !detect_language("", text->data);
    return has_kernel && !detect_language("", text->data);
}

static bool read_text(Arena *arena, Bytes raw, KernelFile *file, const Language **language,
                      Error *err) {
    Bytes text = source_decode(arena, raw);
    const char *nul = memchr(text.data, '\0', text.size);
    if (nul)
        return FAIL_AT(err, file->path, text.data, nul,
                       "a NUL byte: this is not PTX or LLVM IR text");
    if (!text.data[strspn(text.data, " \t\n")])
        return FAIL(err, "%s: the file is empty", file->path);
    *language = detect_language(file->path, text.data);
    if (!*language)
        return FAIL(err,
                    "%s: this is neither PTX (it has no .version), LLVM IR (it has no define), nor "
                    "CUDA or HIP (it has no __global__)",
                    file->path);
    file->kernel.original = text;
    return launch_flags_from_comment(arena, file->path, text, &file->flags, err);
}

bool kernel_file_parse(Arena *arena, const char *path, Bytes raw, KernelFile *file, Error *err) {
    *file = (KernelFile){.path = path, .kernel.original = raw};
    const Language *language = &ir_language;
    if (!ir_is_bitcode(raw) && !read_text(arena, raw, file, &language, err))
        return false;
    file->kernel.module = language->read(arena, &(Source){path, file->kernel.original, NULL}, err);
    if (!file->kernel.module)
        return false;
    Launch launch;
    Error incomplete; /* the command line may still mend it */
    if (launch_flags_given(&file->flags) && launch_from_flags(&file->flags, &launch, &incomplete))
        LIST_PUSH(arena, &file->kernel.launches, launch);
    return true;
}

bool kernel_file_read(Arena *arena, const char *path, Bytes *raw, Error *err) {
    return file_read(arena, string_equal(path, "-") ? "/dev/stdin" : path, SOURCE_MAX_BYTES, raw,
                     err);
}

bool kernel_file_load(Arena *arena, const char *path, KernelFile *file, Error *err) {
    Bytes raw;
    return kernel_file_read(arena, path, &raw, err) &&
           kernel_file_parse(arena, path, raw, file, err);
}

bool kernel_file_load_flags(Arena *arena, const char *path, LaunchFlags *flags, Error *err) {
    Bytes raw;
    if (!kernel_file_read(arena, path, &raw, err) ||
        !launch_flags_from_comment(arena, path, source_decode(arena, raw), flags, err))
        return false;
    return launch_flags_given(flags) ||
           FAIL(err, "%s has no `lanesmith:` comment with a launch", path);
}
