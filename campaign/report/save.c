#include "campaign/report/save.h"

#include <string.h>
#include <sys/stat.h>

#include "campaign/report/markdown.h"
#include "core/base/file.h"

const char *report_stem(Arena *arena, const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot ? arena_substring(arena, name, (size_t)(dot - name)) : name;
}

static bool spares_inputs(const char *path, const StringList *inputs, Error *err) {
    struct stat output, input;
    if (stat(path, &output) != 0)
        return true;
    LIST_EACH(name, inputs) {
        if (stat(*name, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return FAIL(err, "%s would overwrite the input %s; give -o another name", path, *name);
    }
    return S_ISREG(output.st_mode) || FAIL(err, "%s exists and is not a plain file", path);
}

static const char *beside(Arena *arena, const char *path, const char *name) {
    return arena_printf(arena, "%.*s%s", (int)(path_name(path) - path), path, name);
}

bool report_save(const Fault *fault, Arena *arena, const Localization *localization,
                 const char *path, const StringList *inputs, StringList *written, Error *err) {
    Reproducer reproducer;
    if (!reproducer_create(fault, arena, report_stem(arena, path), &reproducer, err) ||
        !spares_inputs(path, inputs, err))
        return false;
    LIST_EACH(file, &reproducer.files) {
        if (!spares_inputs(beside(arena, path, file->name), inputs, err))
            return false;
    }
    LIST_EACH(name, &reproducer.products) {
        if (!spares_inputs(beside(arena, path, *name), inputs, err))
            return false;
    }
    Bytes markdown;
    if (!markdown_report(fault, arena, localization, &reproducer, &markdown, err) ||
        !folder_create(path_folder(arena, path), err) || !file_replace(path, markdown, err))
        return false;
    LIST_PUSH(arena, written, path);
    LIST_EACH(file, &reproducer.files) {
        const char *file_path = beside(arena, path, file->name);
        if (!file_replace(file_path, file->contents, err))
            return false;
        LIST_PUSH(arena, written, file_path);
    }
    return true;
}
