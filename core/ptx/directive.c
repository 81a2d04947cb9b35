#include "core/ptx/directive.h"

#include <string.h>

const char *ptx_version_name(Arena *arena, uint32_t version) {
    return arena_printf(arena, "%u.%u", version / 10, version % 10);
}

Bytes ptx_replace_directive(Arena *arena, Bytes text, const char *directive, const char *word) {
    for (const char *line = text.data; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\n");
        if (!string_starts_with(line, directive))
            continue;
        const char *old = line + strlen(directive);
        old += strspn(old, " \t\n");
        Text out = {0};
        text_append_bytes(&out, text.data, (size_t)(old - text.data));
        text_append(&out, word);
        text_append(&out, old + strcspn(old, ", \t\n/"));
        return text_finish(&out, arena);
    }
    return text;
}
