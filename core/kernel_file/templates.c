#include "core/kernel_file/templates.h"

#include <ctype.h>
#include <string.h>

#include "core/kernel_file/comments.h"

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_template(const char *code, const char *mark) {
    const char *start = mark;
    while (start > code && !strchr(";{}", start[-1]))
        start--;
    return memmem(start, (size_t)(mark - start), "template", strlen("template"));
}

/* The first name before a parenthesis that is no attribute, such as __launch_bounds__; or NULL. */
static const char *declared_name(Arena *arena, const char *at) {
    for (size_t length; *at && !strchr(";{", *at); at += MAX_OF(length, 1)) {
        for (length = 0; is_in_name(at[length]);)
            length++;
        bool is_called = at[length + strspn(at + length, " \t\n")] == '(';
        if (length && is_called && !string_starts_with(at, "__"))
            return arena_substring(arena, at, length);
    }
    return NULL;
}

void templates_note_unused(Arena *arena, Bytes source, Kernel *kernel) {
    const char *code = source_without_comments(arena, source.data);
    for (const char *mark = code; (mark = strstr(mark, "__global__")); mark++) {
        const char *name = is_template(code, mark) ? declared_name(arena, mark) : NULL;
        if (name && !module_has_function_named(kernel->module, name))
            kernel_leave_out(
                arena, kernel,
                arena_printf(arena, "the template %s is left out: nothing instantiates it", name));
    }
}
