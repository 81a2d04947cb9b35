#include "core/kernel_file/decode.h"

#include <string.h>

static const struct {
    const char *found, *replacement;
} substitutions[] = {
    {"\r\n", "\n"},        {"\r", "\n"}, {"\xc2\xa0", " "}, /* no-break space */
    {"\xe2\x80\xaf", " "},                                  /* narrow no-break space */
    {"\xe2\x80\x8b", ""},                                   /* zero-width space */
    {"\xef\xbb\xbf", ""},                                   /* byte-order mark */
};

/* Only comments hold more than ASCII, so surrogates need not be paired up. */
static void append_utf8(Text *out, unsigned unit) {
    if (unit < 0x80) {
        text_append_char(out, (char)unit);
        return;
    }
    if (unit < 0x800) {
        text_append_char(out, (char)(0xc0 | unit >> 6));
    } else {
        text_append_char(out, (char)(0xe0 | unit >> 12));
        text_append_char(out, (char)(0x80 | (unit >> 6 & 0x3f)));
    }
    text_append_char(out, (char)(0x80 | (unit & 0x3f)));
}

/* Without a mark, UTF-16 shows in the zero half of its first character. */
static Bytes from_utf16(Arena *arena, Bytes raw) {
    const uint8_t *bytes = (const uint8_t *)raw.data;
    if (raw.size < 2 || raw.size % 2)
        return raw;
    bool little = (bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]);
    bool big = (bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]);
    if (!little && !big)
        return raw;
    Text out = {0};
    for (size_t at = 0; at < raw.size; at += 2)
        append_utf8(&out, (unsigned)bytes[at + little] << 8 | bytes[at + big]);
    return text_finish(&out, arena);
}

/* The length of what was replaced at `at`; 0 if nothing was. */
static size_t substitute(const char *at, Text *out) {
    for (size_t i = 0; i < COUNT_OF(substitutions); i++) {
        if (*at == *substitutions[i].found && string_starts_with(at, substitutions[i].found)) {
            text_append(out, substitutions[i].replacement);
            return strlen(substitutions[i].found);
        }
    }
    return 0;
}

static Bytes with_plain_spacing(Arena *arena, Bytes text) {
    Text out = {0};
    for (size_t at = 0; at < text.size;) {
        size_t replaced = substitute(text.data + at, &out);
        if (replaced) {
            at += replaced;
            continue;
        }
        /* Between ASCII characters, a lone 0xa0 is Latin-1's no-break space. */
        bool latin1_space =
            text.data[at] == '\xa0' && (!out.size || (uint8_t)out.data[out.size - 1] < 0x80);
        text_append_bytes(&out, latin1_space ? " " : text.data + at, 1);
        at++;
    }
    return text_finish(&out, arena);
}

Bytes source_decode(Arena *arena, Bytes raw) {
    return with_plain_spacing(arena, from_utf16(arena, raw));
}
