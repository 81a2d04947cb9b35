#include "core/ir/upgrade.h"

#include <string.h>

#include "core/ir/spelling.h"
#include "core/ir/tokens.h"

enum { DENORMAL_FPENV_SINCE = 23 };

/* "denormal-fp-math"="OUTPUT,INPUT", or the same for float alone. */
typedef struct DenormalAttribute {
    const char *start, *end;
    bool is_for_float;
    const char *modes; /* as denormal_fpenv has them: OUTPUT|INPUT */
} DenormalAttribute;

/* The new name of the mode at `*at`, which moves past it; NULL if there is none. */
static const char *read_mode(const char **at) {
    for (const IrDenormalMode *mode = ir_denormal_modes; mode->keyword; mode++) {
        if (string_starts_with(*at, mode->string)) {
            *at += strlen(mode->string);
            return mode->keyword;
        }
    }
    return NULL;
}

static bool read_attribute(Arena *arena, const char *start, DenormalAttribute *attribute) {
    bool is_for_float = string_starts_with(start, "\"denormal-fp-math-f32\"");
    if (!is_for_float && !string_starts_with(start, "\"denormal-fp-math\""))
        return false;
    const char *at = ir_token_end(start);
    at += strspn(at, " \t=");
    if (*at != '"')
        return false;
    at++;
    const char *output = read_mode(&at), *input = output;
    if (*at == ',') {
        at++;
        input = read_mode(&at);
    }
    if (!output || !input || *at != '"')
        return false;
    *attribute = (DenormalAttribute){start, at + 1, is_for_float,
                                     arena_printf(arena, "%s|%s", output, input)};
    return true;
}

/* Looks among the attributes that follow on its line for the other of the two. */
static bool find_partner(Arena *arena, const DenormalAttribute *first, DenormalAttribute *second) {
    for (const char *at = first->end; *at && !strchr("\n{}", *at); at = ir_token_end(at))
        if (read_attribute(arena, at, second))
            return second->is_for_float != first->is_for_float;
    return false;
}

Bytes ir_upgrade(Arena *arena, Bytes text, uint32_t llvm) {
    if (llvm < DENORMAL_FPENV_SINCE || !strstr(text.data, "\"denormal-fp-math"))
        return text;
    Text out = {0};
    const char *copied = text.data;
    for (const char *at = text.data; *at; at = MAX_OF(ir_token_end(at), copied)) {
        DenormalAttribute first, second;
        if (!read_attribute(arena, at, &first))
            continue;
        bool is_pair = find_partner(arena, &first, &second);
        const char *modes[] = {"ieee|ieee", NULL};
        modes[first.is_for_float] = first.modes;
        if (is_pair)
            modes[second.is_for_float] = second.modes;
        text_append_bytes(&out, copied, (size_t)(at - copied));
        text_printf(&out, "denormal_fpenv(%s, float: %s)", modes[0],
                    modes[1] ? modes[1] : modes[0]);
        if (is_pair)
            text_append_bytes(&out, first.end, (size_t)(second.start - first.end));
        copied = is_pair ? second.end : first.end;
    }
    text_append(&out, copied);
    return text_finish(&out, arena);
}
