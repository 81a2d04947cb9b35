#include "core/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve(Text *text, size_t extra) {
    if (text->data && text->size + extra < text->capacity)
        return;
    text->capacity = (text->size + extra) * 2 + 64;
    text->data = heap_resize(text->data, text->capacity);
}

void text_append_bytes(Text *text, const void *bytes, size_t size) {
    reserve(text, size);
    if (size)
        memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_append_char(Text *text, char c) {
    text_append_bytes(text, &c, 1);
}

void text_printf(Text *text, const char *format, ...) {
    for (size_t room = 64;;) {
        reserve(text, room);
        va_list args;
        va_start(args, format);
        int length = vsnprintf(text->data + text->size, text->capacity - text->size, format, args);
        va_end(args);
        room = length < 0 ? 0 : (size_t)length;
        if (text->size + room < text->capacity) {
            text->size += room;
            return;
        }
    }
}

void text_append_shell_word(Text *text, const char *word) {
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("%+,-./:=@_", *c));
    if (plain) {
        text_append(text, word);
        return;
    }
    text_append_char(text, '\'');
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            text_append(text, "'\\''");
        else
            text_append_char(text, *c);
    }
    text_append_char(text, '\'');
}

void text_append_command(Text *text, const char *const *argv) {
    for (size_t i = 0; argv[i]; i++) {
        if (i)
            text_append_char(text, ' ');
        text_append_shell_word(text, argv[i]);
    }
}

enum { UTF8_MALFORMED = 0, UTF8_UNFINISHED = -1, LAST_CODE_POINT = 0x10ffff };

/* The size of the character at `at`, or one of the above. Unlike mbrtowc, iconv needs no locale,
 * and glibc has this conversion built in. */
static int read_character(const char *at, size_t available, uint32_t *code) {
    static iconv_t converter;
    *code = (unsigned char)*at;
    if (*code < 0x80)
        return 1;
    converter = converter ? converter : iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1)
        return UTF8_MALFORMED;
    char bytes[UTF8_MAX_BYTES], *in = bytes, *out = (char *)code;
    size_t unread = MIN_OF(available, sizeof bytes), room = sizeof *code;
    memcpy(bytes, at, unread);
    iconv(converter, &in, &unread, &out, &room);
    if (room)
        return errno == EINVAL && available < sizeof bytes ? UTF8_UNFINISHED : UTF8_MALFORMED;
    return *code <= LAST_CODE_POINT ? (int)(in - bytes) : UTF8_MALFORMED;
}

static bool is_control(uint32_t code) {
    /* C0; DEL and C1; then Unicode's Bidi_Control, with the line and paragraph separators. */
    static const struct {
        uint32_t first, last;
    } ranges[] = {{0, 0x08},        {0x0b, 0x1f},     {0x7f, 0x9f},    {0x61c, 0x61c},
                  {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069}};
    for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

size_t text_append_visible_start(Text *text, Bytes bytes) {
    for (size_t at = 0; at < bytes.size;) {
        uint32_t code;
        int size = read_character(bytes.data + at, bytes.size - at, &code);
        if (size == UTF8_UNFINISHED)
            return at;
        if (size && !is_control(code))
            text_append_bytes(text, bytes.data + at, (size_t)size);
        else if (size && code > ' ') /* JSON's own escape, since its strings may hold these raw */
            text_printf(text, "\\u%04x", code);
        else
            text_printf(text, "\\x%02x", (unsigned char)bytes.data[at]);
        at += (size_t)MAX_OF(size, 1);
    }
    return bytes.size;
}

void text_append_visible(Text *text, Bytes bytes) {
    for (size_t at = text_append_visible_start(text, bytes); at < bytes.size; at++)
        text_printf(text, "\\x%02x", (unsigned char)bytes.data[at]);
}

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

Bytes text_finish(Text *text, Arena *arena) {
    Bytes bytes = {arena_substring(arena, text_string(text), text->size), text->size};
    text_free(text);
    return bytes;
}

void text_free(Text *text) {
    free(text->data);
    *text = (Text){0};
}

Bytes bytes_of_string(const char *string) {
    return (Bytes){string, strlen(string)};
}

bool string_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

bool string_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && string_equal(string + length - suffix_length, suffix);
}

bool string_to_u64(const char *string, uint64_t *value) {
    bool hex = string_starts_with(string, "0x") || string_starts_with(string, "0X");
    const char *digits = hex ? string + 2 : string;
    if (!*digits || digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")])
        return false;
    errno = 0;
    *value = strtoull(digits, NULL, hex ? 16 : 10);
    return errno == 0;
}
