#include "oracle/judge/outputs.h"

#include <inttypes.h>
#include <string.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

enum { MAX_LISTED_RANGES = 12 };

/* Bits that are not known count as zeros here, which make no NaN. */
static bool is_nan_there(const Buffer *buffer, const NanElement *nan) {
    uint64_t bits = 0;
    memcpy(&bits, buffer->bytes + nan->offset, nan_element_size(nan->format));
    return float_is_nan(nan->format, bits) || buffer_has_nan_at(buffer, nan->offset);
}

static bool is_number_there(const Buffer *buffer, const NanElement *nan) {
    for (unsigned i = 0; buffer->known && i < nan_element_size(nan->format); i++)
        if (buffer->known[nan->offset + i] != UINT8_MAX)
            return false;
    return !is_nan_there(buffer, nan);
}

bool buffer_is_outside(const Buffer *buffer, const BoundedResult *result) {
    /* The PTX interpreter gives some NaN, where a machine gives bits. */
    uint32_t index = buffer_first_nan(buffer, result->start / 8);
    const NanElement *nan = index < buffer->nans.count ? &buffer->nans.items[index] : NULL;
    if (nan && UINT64_C(8) * nan->offset == result->start &&
        float_width(nan->format) == result->encoding.width)
        return !bounds_may_be_nan(&result->bounds, nan->format);
    BoundedResult there;
    return buffer_result_at(buffer, result, &there) &&
           !bounds_overlap(&result->bounds, &there.bounds);
}

static void hash_buffer(XXH3_state_t *state, const Buffer *buffer, const Buffer *expected) {
    if (!expected->known && buffer->size)
        XXH3_64bits_update(state, buffer->bytes, buffer->size);
    for (size_t at = 0; expected->known && at < buffer->size; at++) {
        uint8_t byte = buffer->bytes[at] & expected->known[at];
        XXH3_64bits_update(state, &byte, 1);
    }
    LIST_EACH(nan, &expected->nans) {
        if (is_number_there(buffer, nan))
            XXH3_64bits_update(state, buffer->bytes + nan->offset, nan_element_size(nan->format));
    }
    LIST_EACH(result, &expected->bounded) {
        uint64_t bits = bounded_result_read(result, buffer->bytes);
        if (buffer_is_outside(buffer, result))
            XXH3_64bits_update(state, &bits, sizeof bits);
    }
}

uint64_t outputs_hash(const Outcome *outcome, const Outcome *expected) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (uint32_t i = 0; i < outcome->buffer_count; i++)
        hash_buffer(&state, &outcome->buffers[i],
                    i < expected->buffer_count ? &expected->buffers[i] : &(Buffer){0});
    return XXH3_64bits_digest(&state);
}

void outputs_label(Outcome *actual, const Outcome *expected) {
    for (uint32_t i = 0; i < MIN_OF(actual->buffer_count, expected->buffer_count); i++) {
        actual->buffers[i].variable = expected->buffers[i].variable;
        actual->buffers[i].element_bits = expected->buffers[i].element_bits;
    }
}

static Buffer variable_like(Arena *arena, const Outcome *outcome, const Buffer *model) {
    for (uint32_t i = 0; i < outcome->buffer_count; i++) {
        const Buffer *buffer = &outcome->buffers[i];
        if (buffer->variable && string_equal(buffer->variable, model->variable) &&
            buffer->size == model->size)
            return *buffer;
    }
    uint8_t *zeros = ARENA_ARRAY(arena, uint8_t, model->size);
    return (Buffer){zeros, model->size, zeros};
}

Outcome outputs_align(Arena *arena, const Outcome *outcome, const Outcome *model) {
    Outcome aligned = *outcome;
    aligned.buffers = ARENA_ARRAY(arena, Buffer, model->buffer_count);
    aligned.buffer_count = model->buffer_count;
    for (uint32_t i = 0; i < model->buffer_count; i++)
        aligned.buffers[i] = model->buffers[i].variable
                                 ? variable_like(arena, outcome, &model->buffers[i])
                                 : outcome->buffers[i];
    outputs_label(&aligned, model);
    return aligned;
}

const char *output_name(Arena *arena, const Outcome *outcome, uint32_t output) {
    const char *variable = outcome->buffers[output].variable;
    return variable ? variable : arena_printf(arena, "argument %u", output);
}

BoundsMiss output_describe_miss(Arena *arena, const Outcome *expected, const Outcome *actual,
                                uint32_t output, const BoundedResult *result) {
    unsigned bits = expected->buffers[output].element_bits, width = result->encoding.width;
    unsigned shift = (unsigned)(result->start % bits);
    const char *part = shift || width != bits
                           ? arena_printf(arena, " (bits %u..%u)", shift, shift + width - 1)
                           : "";
    return (BoundsMiss){arena_printf(arena, "%s[%" PRIu64 "]%s",
                                     output_name(arena, expected, output), result->start / bits,
                                     part),
                        encoding_text(arena, result->encoding,
                                      bounded_result_read(result, actual->buffers[output].bytes)),
                        bounded_result_text(arena, result)};
}

unsigned output_element_bits(const Launch *launch, const Outcome *outcome, uint32_t output) {
    return output < launch->args.count ? launch->args.items[output].type->bits
                                       : MAX_OF(outcome->buffers[output].element_bits, 8);
}

uint32_t output_length(const Launch *launch, const Outcome *outcome, uint32_t output) {
    size_t size = outcome->buffers[output].size;
    return size ? (uint32_t)(8 * size / output_element_bits(launch, outcome, output)) : 0;
}

static uint64_t read_element(const uint8_t *bytes, unsigned element_bits, uint32_t element) {
    uint64_t bits = 0;
    size_t size = element_bits / 8;
    memcpy(&bits, bytes + element * size, size);
    return bits;
}

uint64_t output_known_bits(const Launch *launch, const Outcome *outcome, OutputPosition at) {
    const uint8_t *known = outcome->buffers[at.argument].known;
    unsigned bits = output_element_bits(launch, outcome, at.argument);
    return known ? read_element(known, bits, at.element) : low_mask(bits);
}

uint64_t output_bits(const Launch *launch, const Outcome *outcome, OutputPosition at) {
    return read_element(outcome->buffers[at.argument].bytes,
                        output_element_bits(launch, outcome, at.argument), at.element);
}

bool output_is_specified(const Launch *launch, const Outcome *outcome, OutputPosition at) {
    return output_known_bits(launch, outcome, at) ==
           low_mask(output_element_bits(launch, outcome, at.argument));
}

const char *output_text(Arena *arena, const Launch *launch, const Outcome *outcome,
                        OutputPosition at) {
    return arena_printf(arena, "0x%0*" PRIx64,
                        (int)output_element_bits(launch, outcome, at.argument) / 4,
                        output_bits(launch, outcome, at));
}

/* The NaNs that start within an element. */
static NanList nans_in(const Launch *launch, const Outcome *expected, OutputPosition at) {
    const Buffer *buffer = &expected->buffers[at.argument];
    if (!buffer->nans.count)
        return (NanList){0};
    size_t size = output_element_bits(launch, expected, at.argument) / 8;
    uint32_t first = buffer_first_nan(buffer, at.element * size);
    return (NanList){buffer->nans.items + first,
                     buffer_first_nan(buffer, (at.element + 1) * size) - first};
}

bool output_holds_nan(const Launch *launch, const Outcome *expected, OutputPosition at) {
    return nans_in(launch, expected, at).count;
}

BoundedResultList output_bounded(const Outcome *expected, OutputPosition at) {
    const Buffer *buffer = &expected->buffers[at.argument];
    return bounded_results_in(&buffer->bounded, (uint64_t)at.element * buffer->element_bits,
                              buffer->element_bits);
}

const BoundedResult *output_missed_bounds(const Outcome *expected, const Outcome *actual,
                                          OutputPosition at) {
    BoundedResultList results = output_bounded(expected, at);
    LIST_EACH(result, &results) {
        if (buffer_is_outside(&actual->buffers[at.argument], result))
            return result;
    }
    return NULL;
}

bool output_differs(const Launch *launch, const Outcome *expected, const Outcome *actual,
                    OutputPosition at) {
    NanList nans = nans_in(launch, expected, at);
    LIST_EACH(nan, &nans) {
        if (is_number_there(&actual->buffers[at.argument], nan))
            return true;
    }
    nans = nans_in(launch, actual, at);
    LIST_EACH(nan, &nans) {
        if (is_number_there(&expected->buffers[at.argument], nan))
            return true;
    }
    if (output_missed_bounds(expected, actual, at))
        return true;
    return (output_bits(launch, expected, at) ^ output_bits(launch, actual, at)) &
           output_known_bits(launch, expected, at) & output_known_bits(launch, actual, at);
}

uint32_t output_wrong_byte(const Launch *launch, const Outcome *expected, const Outcome *actual,
                           OutputPosition at) {
    const BoundedResult *missed = output_missed_bounds(expected, actual, at);
    if (missed)
        return (uint32_t)(missed->start / 8);
    uint64_t wrong = (output_bits(launch, expected, at) ^ output_bits(launch, actual, at)) &
                     output_known_bits(launch, expected, at);
    NanList nans = nans_in(launch, expected, at);
    LIST_EACH(nan, &nans) {
        /* Its exponent shows that it is no NaN. */
        if (!wrong && is_number_there(&actual->buffers[at.argument], nan))
            return nan->offset + nan_element_size(nan->format) - 1;
    }
    return at.element * (output_element_bits(launch, expected, at.argument) / 8) +
           count_trailing_zeros(wrong, 0) / 8;
}

const LoggedAccess *output_last_write(const AccessLog *log, uint32_t argument, uint32_t offset) {
    for (uint32_t i = log->count; i-- > 0;) {
        const LoggedAccess *entry = &log->items[i];
        if (access_writes(&entry->access) && entry->buffer == argument &&
            offset - entry->offset < entry->access.size)
            return entry;
    }
    return NULL;
}

uint32_t outputs_count_differences(const Launch *launch, const Outcome *expected,
                                   const Outcome *actual, OutputPosition *first) {
    uint32_t count = 0, outputs = MIN_OF(expected->buffer_count, actual->buffer_count);
    for (OutputPosition at = {0}; at.argument < outputs; at.argument++) {
        uint32_t length = output_length(launch, expected, at.argument);
        for (at.element = 0; at.element < length; at.element++)
            if (output_differs(launch, expected, actual, at) && count++ == 0)
                *first = at;
    }
    return count;
}

bool outputs_as_specified(const Outcome *expected, const Outcome *actual) {
    for (uint32_t i = 0; i < actual->buffer_count; i++) {
        const Buffer *wanted = &expected->buffers[i], *given = &actual->buffers[i];
        for (size_t at = 0; given->known && at < given->size; at++)
            if ((wanted->known ? wanted->known[at] : UINT8_MAX) & ~given->known[at])
                return false;
        LIST_EACH(nan, &wanted->nans) {
            if (!is_nan_there(given, nan) && !is_number_there(given, nan))
                return false;
        }
        LIST_EACH(result, &wanted->bounded) {
            BoundedResult there;
            if (!result->is_too_wide && !buffer_result_at(given, result, &there))
                return false;
        }
    }
    return true;
}

static ByteUse element_use(const Buffer *buffer, uint32_t element) {
    size_t size = buffer->element_bits / 8;
    const uint8_t *uses = buffer->written ? buffer->written + element * size : NULL;
    static const ByteUse by_precedence[] = {BYTE_LEFT_OUT, BYTE_BOUNDED, BYTE_COMPARED,
                                            BYTE_PADDING};
    for (size_t i = 0; uses && i < COUNT_OF(by_precedence); i++)
        if (memchr(uses, (int)by_precedence[i], size))
            return by_precedence[i];
    return BYTE_UNTOUCHED;
}

ByteUse output_use(const Outcome *expected, OutputPosition at) {
    return element_use(&expected->buffers[at.argument], at.element);
}

WrittenCounts outputs_count_written(const Outcome *expected) {
    WrittenCounts counts = {0};
    for (uint32_t i = 0; i < expected->buffer_count; i++) {
        const Buffer *buffer = &expected->buffers[i];
        size_t length = buffer->written ? 8 * buffer->size / buffer->element_bits : 0;
        for (uint32_t element = 0; element < length; element++) {
            ByteUse use = element_use(buffer, element);
            counts.exact += use == BYTE_COMPARED;
            counts.bounded += use == BYTE_BOUNDED;
            counts.left_out += use == BYTE_LEFT_OUT;
        }
    }
    return counts;
}

bool outputs_were_written(const Outcome *expected) {
    for (uint32_t i = 0; i < expected->buffer_count; i++)
        if (expected->buffers[i].written)
            return true;
    return false;
}

typedef bool ElementTest(const Launch *launch, const Outcome *outcome, OutputPosition at);

static bool is_unspecified(const Launch *launch, const Outcome *outcome, OutputPosition at) {
    return !output_is_specified(launch, outcome, at) && output_use(outcome, at) != BYTE_BOUNDED;
}

static bool is_left_out(UNUSED const Launch *launch, const Outcome *outcome, OutputPosition at) {
    return output_use(outcome, at) == BYTE_LEFT_OUT;
}

static bool has_padding(UNUSED const Launch *launch, const Outcome *outcome, OutputPosition at) {
    const Buffer *buffer = &outcome->buffers[at.argument];
    size_t size = buffer->element_bits / 8;
    return buffer->written && memchr(buffer->written + at.element * size, BYTE_PADDING, size);
}

static void list_ranges(Arena *arena, const Launch *launch, const Outcome *outcome, uint32_t output,
                        ElementTest *is_listed, Text *out) {
    uint32_t ranges = 0, count = output_length(launch, outcome, output);
    for (OutputPosition at = {output, 0}; at.element < count; at.element++) {
        uint32_t start = at.element;
        while (at.element < count && is_listed(launch, outcome, at))
            at.element++;
        if (at.element == start)
            continue;
        if (ranges == MAX_LISTED_RANGES) {
            text_append(out, ",...");
            break;
        }
        if (ranges++ == 0)
            text_printf(out, "%s%s[%u", out->size ? ", " : "", output_name(arena, outcome, output),
                        start);
        else
            text_printf(out, ",%u", start);
        if (at.element - 1 > start)
            text_printf(out, "..%u", at.element - 1);
    }
    if (ranges)
        text_append_char(out, ']');
}

static const char *describe_elements(Arena *arena, const Launch *launch, const Outcome *outcome,
                                     ElementTest *is_listed) {
    Text list = {0};
    for (uint32_t output = 0; output < outcome->buffer_count; output++)
        if (outcome->buffers[output].known)
            list_ranges(arena, launch, outcome, output, is_listed, &list);
    return list.size ? text_finish(&list, arena).data : NULL;
}

const char *outputs_describe_left_out(Arena *arena, const Launch *launch, const Outcome *expected) {
    return describe_elements(arena, launch, expected, is_left_out);
}

const char *outputs_describe_padding(Arena *arena, const Launch *launch, const Outcome *expected) {
    return describe_elements(arena, launch, expected, has_padding);
}

const char *outputs_describe_unspecified(Arena *arena, const Launch *launch,
                                         const Outcome *outcome) {
    return describe_elements(arena, launch, outcome, is_unspecified);
}

static bool is_specified_change(const Launch *launch, const Outcome *outcome, OutputPosition at) {
    const Buffer *buffer = &outcome->buffers[at.argument];
    ByteUse use = output_use(outcome, at);
    if (use != BYTE_COMPARED || !output_is_specified(launch, outcome, at))
        return use == BYTE_BOUNDED;
    return buffer->variable ||
           output_bits(launch, outcome, at) != read_element(launch->args.items[at.argument].bytes,
                                                            buffer->element_bits, at.element);
}

bool outputs_have_specified_change(const Launch *launch, const Outcome *outcome) {
    for (OutputPosition at = {0}; at.argument < outcome->buffer_count; at.argument++) {
        const Buffer *buffer = &outcome->buffers[at.argument];
        uint32_t length = buffer->written ? output_length(launch, outcome, at.argument) : 0;
        for (at.element = 0; at.element < length; at.element++)
            if (is_specified_change(launch, outcome, at))
                return true;
    }
    return false;
}

static const char *keep_string(Arena *arena, const char *string) {
    return string ? arena_string(arena, string) : NULL;
}

static void *keep_bytes(Arena *arena, const void *bytes, size_t size) {
    return bytes ? arena_copy(arena, bytes, size) : NULL;
}

Outcome outcome_keep(Arena *arena, const Outcome *outcome) {
    Outcome kept = *outcome;
    kept.detail = keep_string(arena, outcome->detail);
    kept.unobservable = keep_string(arena, outcome->unobservable);
    kept.origins.capacity = kept.origins.count;
    kept.origins.items =
        keep_bytes(arena, kept.origins.items, kept.origins.count * sizeof(uint32_t));
    kept.log = (AccessLog){0};
    kept.printed = printed_copy(arena, &outcome->printed);
    /* A zeroed outcome, as of a kernel that did not compile, has no buffers either. */
    if (outcome->status != RUN_OK || !outcome->buffers) {
        kept.buffers = NULL;
        kept.buffer_count = 0;
        return kept;
    }
    kept.buffers = arena_copy(arena, outcome->buffers, outcome->buffer_count * sizeof(Buffer));
    for (Buffer *buffer = kept.buffers; buffer < kept.buffers + kept.buffer_count; buffer++) {
        buffer->bytes = arena_copy(arena, buffer->bytes, buffer->size);
        buffer->known = keep_bytes(arena, buffer->known, buffer->size);
        buffer->written = keep_bytes(arena, buffer->written, buffer->size);
        buffer->variable = keep_string(arena, buffer->variable);
        buffer->nans.capacity = buffer->nans.count;
        buffer->nans.items =
            keep_bytes(arena, buffer->nans.items, buffer->nans.count * sizeof(NanElement));
        buffer->bounded.capacity = buffer->bounded.count;
        buffer->bounded.items =
            keep_bytes(arena, buffer->bounded.items, buffer->bounded.count * sizeof(BoundedResult));
    }
    if (outcome->used_atomics && outcome->log.count) {
        kept.log.items =
            arena_copy(arena, outcome->log.items, outcome->log.count * sizeof(LoggedAccess));
        kept.log.count = kept.log.capacity = outcome->log.count;
    }
    return kept;
}
