#include "oracle/judge/outputs.h"

#include <inttypes.h>
#include <string.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

enum { MAX_LISTED_RANGES = 12 };

uint64_t outputs_hash(const Outcome *outcome, const Outcome *expected) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (uint32_t i = 0; i < outcome->buffer_count; i++) {
        const Buffer *buffer = &outcome->buffers[i];
        const uint8_t *known = expected->buffers ? expected->buffers[i].known : NULL;
        if (!known && buffer->size)
            XXH3_64bits_update(&state, buffer->bytes, buffer->size);
        for (size_t at = 0; known && at < buffer->size; at++) {
            uint8_t byte = buffer->bytes[at] & known[at];
            XXH3_64bits_update(&state, &byte, 1);
        }
    }
    return XXH3_64bits_digest(&state);
}

static uint32_t element_count(const Launch *launch, uint32_t argument) {
    const Arg *arg = &launch->args.items[argument];
    return arg->kind == ARG_BUFFER ? arg->count : 0;
}

static unsigned element_bits(const Launch *launch, OutputPosition at) {
    return launch->args.items[at.argument].type->bits;
}

static uint64_t read_element(const Launch *launch, const uint8_t *bytes, OutputPosition at) {
    uint64_t bits = 0;
    size_t size = element_bits(launch, at) / 8;
    memcpy(&bits, bytes + at.element * size, size);
    return bits;
}

uint64_t output_known_bits(const Launch *launch, const Outcome *outcome, OutputPosition at) {
    const uint8_t *known = outcome->buffers[at.argument].known;
    return known ? read_element(launch, known, at) : low_mask(element_bits(launch, at));
}

uint64_t output_bits(const Launch *launch, const Outcome *outcome, OutputPosition at) {
    return read_element(launch, outcome->buffers[at.argument].bytes, at);
}

bool output_is_specified(const Launch *launch, const Outcome *outcome, OutputPosition at) {
    return output_known_bits(launch, outcome, at) == low_mask(element_bits(launch, at));
}

const char *output_text(Arena *arena, const Launch *launch, const Outcome *outcome,
                        OutputPosition at) {
    return arena_printf(arena, "0x%0*" PRIx64, (int)element_bits(launch, at) / 4,
                        output_bits(launch, outcome, at));
}

uint32_t outputs_count_differences(const Launch *launch, const Outcome *expected,
                                   const Outcome *actual, OutputPosition *first) {
    uint32_t count = 0;
    for (OutputPosition at = {0}; at.argument < launch->args.count; at.argument++) {
        for (at.element = 0; at.element < element_count(launch, at.argument); at.element++) {
            uint64_t compared =
                output_known_bits(launch, expected, at) & output_known_bits(launch, actual, at);
            if (((output_bits(launch, expected, at) ^ output_bits(launch, actual, at)) &
                 compared) &&
                count++ == 0)
                *first = at;
        }
    }
    return count;
}

bool outputs_as_specified(const Outcome *expected, const Outcome *actual) {
    for (uint32_t i = 0; i < actual->buffer_count; i++) {
        const uint8_t *wanted = expected->buffers[i].known, *known = actual->buffers[i].known;
        for (size_t at = 0; known && at < actual->buffers[i].size; at++)
            if ((wanted ? wanted[at] : UINT8_MAX) & ~known[at])
                return false;
    }
    return true;
}

static void list_unspecified(const Launch *launch, const Outcome *outcome, uint32_t argument,
                             Text *out) {
    uint32_t ranges = 0, count = element_count(launch, argument);
    for (OutputPosition at = {argument, 0}; at.element < count; at.element++) {
        uint32_t start = at.element;
        while (at.element < count && !output_is_specified(launch, outcome, at))
            at.element++;
        if (at.element == start)
            continue;
        if (ranges == MAX_LISTED_RANGES) {
            text_append(out, ",...");
            break;
        }
        if (ranges++ == 0)
            text_printf(out, "%sargument %u[%u", out->size ? ", " : "", argument, start);
        else
            text_printf(out, ",%u", start);
        if (at.element - 1 > start)
            text_printf(out, "..%u", at.element - 1);
    }
    if (ranges)
        text_append_char(out, ']');
}

const char *outputs_describe_unspecified(Arena *arena, const Launch *launch,
                                         const Outcome *outcome) {
    Text list = {0};
    for (uint32_t argument = 0; argument < outcome->buffer_count; argument++)
        if (outcome->buffers[argument].known)
            list_unspecified(launch, outcome, argument, &list);
    return list.size ? text_finish(&list, arena).data : NULL;
}

bool outputs_have_specified_change(const Launch *launch, const Outcome *outcome) {
    for (OutputPosition at = {0}; at.argument < launch->args.count; at.argument++) {
        const uint8_t *before = launch->args.items[at.argument].bytes;
        for (at.element = 0; at.element < element_count(launch, at.argument); at.element++)
            if (output_is_specified(launch, outcome, at) &&
                output_bits(launch, outcome, at) != read_element(launch, before, at))
                return true;
    }
    return false;
}

Outcome outcome_keep(Arena *arena, const Outcome *outcome) {
    Outcome kept = *outcome;
    kept.detail = outcome->detail ? arena_string(arena, outcome->detail) : NULL;
    kept.log = (AccessLog){0};
    /* A zeroed outcome, as of a kernel that did not compile, has no buffers either. */
    if (outcome->status != RUN_OK || !outcome->buffers) {
        kept.buffers = NULL;
        kept.buffer_count = 0;
        return kept;
    }
    kept.buffers = arena_copy(arena, outcome->buffers, outcome->buffer_count * sizeof(Buffer));
    for (Buffer *buffer = kept.buffers; buffer < kept.buffers + kept.buffer_count; buffer++) {
        buffer->bytes = arena_copy(arena, buffer->bytes, buffer->size);
        if (buffer->known)
            buffer->known = arena_copy(arena, buffer->known, buffer->size);
    }
    if (outcome->used_atomics && outcome->log.count) {
        kept.log.items =
            arena_copy(arena, outcome->log.items, outcome->log.count * sizeof(LoggedAccess));
        kept.log.count = kept.log.capacity = outcome->log.count;
    }
    return kept;
}
