#include "core/kernel_file/decode.h"

#include <assert.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "core/kernel_file/comments.h"
#include "core/kernel_file/kind.h"
#include "core/program/launch_flags.h"

static const struct {
    const char *found, *replacement;
} substitutions[] = {
    {"\r\n", "\n"},        {"\r", "\n"}, {"\xc2\xa0", " "}, /* no-break space */
    {"\xe2\x80\xaf", " "},                                  /* narrow no-break space */
    {"\xe2\x80\x8b", ""},                                   /* zero-width space */
    {"\xef\xbb\xbf", ""},                                   /* byte-order mark */
};

static bool has_utf16_mark(Bytes raw) {
    return string_starts_with(raw.data, "\xff\xfe") || string_starts_with(raw.data, "\xfe\xff");
}

static bool from_utf16(Arena *arena, const char *path, Bytes raw, Bytes *text, Error *err) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return FAIL_ERRNO(err, "%s: save it as UTF-8, since iconv cannot read UTF-16 here", path);
    /* Two bytes of UTF-16 never take more than three of UTF-8. */
    size_t unread = raw.size, room = raw.size / 2 * 3;
    char *in = arena_copy(arena, raw.data, raw.size);
    char *start = ARENA_ARRAY(arena, char, room + 1), *out = start;
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    *text = (Bytes){start, (size_t)(out - start)};
    return !unread || FAIL(err,
                           "%s: it starts with UTF-16's byte-order mark, but is not UTF-16 at "
                           "offset %zu; save it as UTF-8",
                           path, raw.size - unread);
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
        if (!replaced)
            text_append_char(&out, text.data[at]);
        at += MAX_OF(replaced, 1);
    }
    return text_finish(&out, arena);
}

/* Whether `at` is a 0xa0 that continues no UTF-8 character. */
static bool is_latin1_space(const char *start, const char *at) {
    return *at == '\xa0' && (at == start || (uint8_t)at[-1] < 0x80);
}

static bool refuse_latin1_space(const char *path, const char *text, const char *at, Error *err) {
    return FAIL_AT(err, path, text, at,
                   "byte 0xa0 is not UTF-8. If it is Latin-1's non-breaking space, replace it with "
                   "a space, or save the file as UTF-8");
}

/* No compiler would complain of these lines, but lanesmith would misread them. */
static bool is_read_by_lanesmith(const char *line) {
    static const char *const marks[] = {LAUNCH_MARK, "RUN:", "```", "~~~"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (memmem(line, strcspn(line, "\n"), marks[i], strlen(marks[i])))
            return true;
    return false;
}

static bool check_bytes(const char *path, Bytes text, Error *err) {
    const char *nul = memchr(text.data, '\0', text.size);
    if (nul)
        return FAIL_AT(err, path, text.data, nul,
                       "a NUL byte: this is not UTF-8 text. If it is UTF-16 without a byte-order "
                       "mark, save it as UTF-8");
    for (const char *line = text.data; *line; line = line_after(line)) {
        const char *at = line;
        while (*at && *at != '\n' && !is_latin1_space(line, at))
            at++;
        if (*at == '\xa0' && is_read_by_lanesmith(line))
            return refuse_latin1_space(path, text.data, at, err);
    }
    return true;
}

bool source_decode(Arena *arena, const char *path, Bytes raw, Bytes *text, Error *err) {
    assert(raw.data[raw.size] == '\0');
    *text = raw;
    bool is_decoded = !has_utf16_mark(raw) || from_utf16(arena, path, raw, text, err);
    *text = with_plain_spacing(arena, *text);
    return is_decoded && check_bytes(path, *text, err);
}

/* A semicolon may start a comment; where it does not, the language's reader refuses the byte. */
bool source_check_code(Arena *arena, const char *path, const char *text, Error *err) {
    const char *code = strchr(text, '\xa0') ? source_without_comments(arena, text) : "";
    for (const char *line = code; *line; line = line_after(line)) {
        bool is_quoted = false;
        for (const char *at = line; *at && *at != '\n' && (is_quoted || *at != ';'); at++) {
            is_quoted ^= *at == '"';
            if (!is_quoted && is_latin1_space(line, at))
                return refuse_latin1_space(path, text, text + (at - code), err);
        }
    }
    return true;
}
