/* text.h: a string under construction, and small string helpers.
 * A zeroed Text is empty. It lives on the heap until text_free or text_finish. */
#ifndef LANESMITH_BASE_TEXT_H
#define LANESMITH_BASE_TEXT_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/arena.h"

enum { UTF8_MAX_BYTES = 4 };

/* Borrowed bytes. Those that base/ returns are followed by a NUL. */
typedef struct Bytes {
    const char *data;
    size_t size;
} Bytes;

typedef struct Text {
    char *data; /* NUL-terminated, or NULL while empty */
    size_t size, capacity;
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const void *bytes, size_t size);
void text_append_char(Text *text, char c);
PRINTF_LIKE(2, 3) void text_printf(Text *text, const char *format, ...);
/* Appends one word, quoted if a POSIX shell would treat any of it specially. */
void text_append_shell_word(Text *text, const char *word);
/* Appends a NULL-terminated argument vector as one shell command. */
void text_append_command(Text *text, const char *const *argv);
/* Appends `bytes` with an escape such as \x1b or \u202e for each control character but newline
 * and tab, each mark that reorders text, and each byte that is not UTF-8. JSON keeps its value. */
void text_append_visible(Text *text, Bytes bytes);
/* The same for a stream: it stops before a last character that lacks its end, and returns how many
 * bytes it took. Fewer than UTF8_MAX_BYTES are left. */
size_t text_append_visible_start(Text *text, Bytes bytes);
RETURNS_NONNULL const char *text_string(const Text *text);
/* Moves the contents into `arena` and leaves `text` empty. */
Bytes text_finish(Text *text, Arena *arena);
void text_free(Text *text);

Bytes bytes_of_string(const char *string);

bool string_equal(const char *a, const char *b);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
/* The whole string as a decimal or 0x number; no sign, space or overflow. */
bool string_to_u64(const char *string, uint64_t *value);

#endif
