/* scan.h: take pieces off the front of a stretch of text. Nothing reads past its end. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_SCAN_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_SCAN_H
#include <string.h>

#include "core/base/text.h"

static inline Bytes scan_take(Bytes *text, size_t size) {
    Bytes taken = {text->data, size};
    *text = (Bytes){text->data + size, text->size - size};
    return taken;
}

/* The first character, or NUL if there is none. */
static inline char scan_peek(const Bytes *text) {
    if (text->size == 0)
        return '\0';
    return text->data[0];
}

static inline bool scan_literal(Bytes *text, const char *literal) {
    size_t size = strlen(literal);
    if (text->size < size || memcmp(text->data, literal, size) != 0)
        return false;
    scan_take(text, size);
    return true;
}

static inline void scan_spaces(Bytes *text) {
    while (scan_peek(text) == ' ' || scan_peek(text) == '\t')
        scan_take(text, 1);
}

/* Takes all before the separator, and drops the separator. If there is none, takes everything. */
static inline Bytes scan_until(Bytes *text, char separator) {
    const char *found = memchr(text->data, separator, text->size);
    Bytes taken = scan_take(text, found ? (size_t)(found - text->data) : text->size);
    scan_take(text, found != NULL);
    return taken;
}

static inline bool scan_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Letters, digits, underscores and any of `also`. */
static inline Bytes scan_word(Bytes *text, const char *also) {
    size_t size = 0;
    for (; size < text->size; size++) {
        char c = text->data[size];
        bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        if (!is_letter && !scan_is_digit(c) && c != '_' && !(c && strchr(also, c)))
            break;
    }
    return scan_take(text, size);
}

/* One to sixteen digits in base 10, or in lower-case base 16. */
static inline bool scan_digits(Bytes *text, unsigned base, uint64_t *value) {
    size_t count = 0;
    for (*value = 0;; count++, scan_take(text, 1)) {
        char c = scan_peek(text);
        if (scan_is_digit(c))
            *value = *value * base + (uint64_t)(c - '0');
        else if (base == 16 && c >= 'a' && c <= 'f')
            *value = *value * base + (uint64_t)(c - 'a' + 10);
        else
            return count >= 1 && count <= 16;
    }
}

static inline bool scan_equals(Bytes text, const char *literal) {
    return scan_literal(&text, literal) && text.size == 0;
}

#endif
