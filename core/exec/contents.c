#include "core/exec/contents.h"

#include <assert.h>
#include <string.h>

enum { PAGE_BYTES = 128, WORD_BYTES = sizeof(uint64_t) };

typedef enum ByteTag { TAG_EXACT, TAG_UNWRITTEN, TAG_DETAILED } ByteTag;

/* The tags of an address or a bounded number that was stored whole, which give its size and each
 * byte's place. The details of those bytes differ only in `position` and `known`, so a load need
 * not join them. Unoptimised code keeps all its variables in memory. */
static uint64_t whole_tags(unsigned size) {
    return (UINT64_C(0x0706050403020100) + size * UINT64_C(0x1010101010101010)) &
           low_mask(size * 8);
}

Contents contents_create(Arena *arena, size_t capacity) {
    /* The padding lets every access move a whole word. */
    return (Contents){.capacity = capacity,
                      .bytes = ARENA_ARRAY(arena, uint8_t, capacity + WORD_BYTES),
                      .tags = ARENA_ARRAY(arena, uint8_t, capacity + WORD_BYTES)};
}

void contents_forget(Contents *contents, size_t size) {
    memset(contents->tags, TAG_UNWRITTEN, size);
}

static uint64_t load_word(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static void store_masked(uint8_t *at, uint64_t bits, uint64_t mask) {
    uint64_t word = (load_word(at) & ~mask) | (bits & mask);
    memcpy(at, &word, sizeof word);
}

static ByteDetail *detail_at(const Contents *contents, size_t offset) {
    return &contents->pages[offset / PAGE_BYTES][offset % PAGE_BYTES];
}

ByteDetail contents_detail(const Contents *contents, size_t offset) {
    if (contents->tags[offset] >= TAG_DETAILED)
        return *detail_at(contents, offset);
    bool exact = contents->tags[offset] == TAG_EXACT;
    return (ByteDetail){.known = exact ? UINT8_MAX : 0, .unwritten = !exact};
}

static inline ByteDetail *add_detail(Arena *arena, Contents *contents, size_t offset) {
    if (!contents->pages)
        contents->pages = ARENA_ARRAY(arena, ByteDetail *, contents->capacity / PAGE_BYTES + 1);
    ByteDetail **page = &contents->pages[offset / PAGE_BYTES];
    if (!*page)
        *page = ARENA_ARRAY(arena, ByteDetail, MIN_OF(contents->capacity, PAGE_BYTES));
    contents->tags[offset] = TAG_DETAILED;
    return &(*page)[offset % PAGE_BYTES];
}

/* Of the bytes marked in a value of `size` bytes, those that make up whole elements. */
static uint8_t whole_elements(uint8_t marked, uint8_t format, unsigned size) {
    unsigned step = nan_element_size((FloatFormat)format);
    uint64_t whole = 0;
    for (unsigned at = 0; at + step <= size; at += step)
        if (bit_field(marked, at, step) == low_mask(step))
            whole |= low_mask(step) << at;
    return (uint8_t)whole;
}

/* Bytes that were stored together are taken together. */
static const BoundedFields *read_fields(const Contents *contents, size_t offset, unsigned size) {
    const BoundedFields *fields = NULL;
    for (unsigned start = 0, end; start < size; start = end) {
        ByteDetail first = contents_detail(contents, offset + start);
        for (end = start + 1; end < size; end++) {
            ByteDetail next = contents_detail(contents, offset + end);
            if (next.bounded != first.bounded || next.position != first.position + end - start)
                break;
        }
        fields = fields_join(
            fields, fields_move(first.bounded, 8U * first.position, 8 * (end - start), 8 * start));
    }
    return fields;
}

static Value read_details(const Contents *contents, size_t offset, unsigned size, uint32_t line) {
    assert(size <= WORD_BYTES);
    Value value = value_unspecified(size * 8, 0);
    uint32_t address_line = 0;
    bool has_fields = false;
    for (unsigned i = 0; i < size; i++) {
        ByteDetail detail = contents_detail(contents, offset + i);
        if (detail.object && !value.object) {
            value.object = detail.object;
            address_line = detail.line;
        } else if (detail.object && detail.object != value.object) {
            detail.known = 0; /* a value can be derived from only one object */
        }
        value.known |= (uint64_t)detail.known << i * 8;
        has_fields |= detail.bounded != NULL;
        value.poison |= (uint8_t)(detail.poison << i);
        value.unwritten |= (uint8_t)(detail.unwritten << i);
        value.padded |= (uint8_t)(detail.padded << i);
        value.fusable |= (uint8_t)(detail.fusable << i);
        if (detail.known != UINT8_MAX && !value.line)
            value.line = detail.line ? detail.line : line;
        if (detail.nan_position && (!value.nan || value.nan_format == detail.nan_format) &&
            detail.nan_position == i % nan_element_size((FloatFormat)detail.nan_format) + 1) {
            value.nan |= (uint8_t)(1U << i);
            value.nan_format = detail.nan_format;
        }
    }
    if (value.nan)
        value.nan = whole_elements(value.nan, value.nan_format, size);
    if (has_fields && !value_is_known(value))
        value.bounded = read_fields(contents, offset, size);
    if (!value.line)
        value.line = address_line;
    value.bits = load_word(contents->bytes + offset) & value.known & low_mask(size * 8);
    return value;
}

Value contents_read(const Contents *contents, size_t offset, unsigned size, uint32_t line) {
    uint64_t mask = low_mask(size * 8), tags = load_word(contents->tags + offset) & mask;
    uint64_t bits = load_word(contents->bytes + offset) & mask;
    if (!tags)
        return value_exact(bits);
    if (tags != whole_tags(size))
        return read_details(contents, offset, size, line);
    const ByteDetail *first = detail_at(contents, offset);
    if (first->object)
        return (Value){bits, UINT64_MAX, .line = first->line, .object = first->object,
                       .bases = first->bases};
    uint64_t known = ~mask;
    for (unsigned i = 0; i < size; i++)
        known |= (uint64_t)detail_at(contents, offset + i)->known << i * 8;
    return (Value){bits & known, known, first->bounded, first->line ? first->line : line};
}

static bool is_whole(const Value *value, uint64_t mask, uint64_t in_fields) {
    bool is_known = !(~value->known & mask);
    return !(value->poison | value->unwritten | value->nan | value->padded | value->fusable) &&
           (value->object ? is_known && !in_fields : !is_known && in_fields == mask);
}

void contents_write(Arena *arena, Contents *contents, size_t offset, unsigned size, Value value,
                    uint32_t line) {
    uint64_t mask = low_mask(size * 8);
    store_masked(contents->bytes + offset, value.bits, mask);
    store_masked(contents->tags + offset, TAG_EXACT, mask);
    if (!(~value.known & mask) && !value.object &&
        !(value.poison | value.unwritten | value.nan | value.fusable))
        return;
    assert(size <= WORD_BYTES);
    uint64_t in_fields = (uint64_t)fields_mask(value.bounded);
    if (is_whole(&value, mask, in_fields)) {
        for (unsigned i = 0; i < size; i++)
            *add_detail(arena, contents, offset + i) =
                (ByteDetail){value.bounded, value.line ? value.line : line,  value.object,
                             (uint8_t)i,    (uint8_t)(value.known >> i * 8), .bases = value.bases};
        store_masked(contents->tags + offset, whole_tags(size), mask);
        return;
    }
    uint8_t nan = value.nan ? whole_elements(value.nan, value.nan_format, size) : 0;
    for (unsigned i = 0; i < size; i++) {
        ByteDetail detail = {.line = value.line ? value.line : line,
                             .object = value.object,
                             .position = (uint8_t)i,
                             .known = (uint8_t)bit_field(value.known, i * 8, 8),
                             .poison = bit_field(value.poison, i, 1),
                             .unwritten = bit_field(value.unwritten, i, 1),
                             .padded = bit_field(value.padded, i, 1),
                             .fusable = bit_field(value.fusable, i, 1)};
        if (detail.poison || detail.unwritten)
            detail.known = 0;
        else if (bit_field(in_fields, i * 8, 8))
            detail.bounded = value.bounded;
        if (bit_field(nan, i, 1)) {
            detail.nan_format = value.nan_format;
            detail.nan_position =
                (uint8_t)(i % nan_element_size((FloatFormat)value.nan_format) + 1);
        }
        if (detail.known != UINT8_MAX || detail.object || detail.nan_position || detail.bounded ||
            detail.fusable)
            *add_detail(arena, contents, offset + i) = detail;
    }
}

size_t contents_skip_exact(const Contents *contents, size_t start, size_t end) {
    while (start + WORD_BYTES <= end && !load_word(contents->tags + start))
        start += WORD_BYTES;
    while (start < end && contents->tags[start] == TAG_EXACT)
        start++;
    return start;
}
