/* What a run leaves in its buffers and variables, and how much of that can be compared. */
#include <string.h>

#include "core/exec/machine_state.h"
#include "core/exec/result_bounds.h"
#include "core/exec/too_wide.h"
#include "core/program/pointer_table.h"

/* No usual type is aligned to more, so a longer gap between members is none. */
enum { WIDEST_ALIGNMENT = 64, WORD_BYTES = 4 };

typedef struct Output {
    Machine *machine;
    const MemoryObject *object;
    Buffer buffer;
    BoundedResultList here; /* the results that cover the current byte */
} Output;

/* Offsets only rise, so no search is needed. */
static void move_to_byte(Output *output, size_t offset) {
    const BoundedResultList *all = &output->buffer.bounded;
    if (!all->count)
        return;
    BoundedResult *first = output->here.items ? output->here.items : all->items;
    const BoundedResult *end = all->items + all->count;
    while (first < end && bounded_result_end(first) <= 8 * offset)
        first++;
    output->here = (BoundedResultList){first};
    while (first + output->here.count < end && first[output->here.count].start < 8 * (offset + 1))
        output->here.count++;
}

static const BoundedResult *too_wide_result(const Output *output) {
    LIST_EACH(result, &output->here) {
        if (result->is_too_wide)
            return result;
    }
    return NULL;
}

static bool has_unspecified_bits(ByteDetail detail) {
    uint8_t in_fields = (uint8_t)(fields_mask(detail.bounded) >> 8 * detail.position);
    return detail.object || (detail.known | in_fields) != UINT8_MAX;
}

/* A known byte of a bounded number whose other bytes are gone. */
static bool is_exact_remnant(const Output *output, ByteDetail detail) {
    return detail.known == UINT8_MAX && !detail.object && !detail.nan_position &&
           !output->here.count;
}

static const char *describe(const Output *output, ByteDetail detail) {
    Arena *arena = output->machine->arena;
    const BoundedResult *result = too_wide_result(output);
    if (result && !has_unspecified_bits(detail))
        return arena_printf(arena, "a range too wide to mean anything, %s,",
                            bounded_result_text(arena, result));
    if (detail.poison)
        return "poison";
    if (detail.unwritten)
        return "an uninitialised value";
    if (detail.nan_position)
        return "a NaN with unspecified bits";
    return detail.object ? "an address" : "an unspecified value";
}

static bool was_written(const Output *output, size_t offset) {
    return output->buffer.written && output->buffer.written[offset] != BYTE_UNTOUCHED;
}

/* The size of the NaN that starts at `offset`, if all of one is there; else 0. */
static size_t whole_nan_size(const Output *output, size_t offset) {
    const Contents *contents = &output->object->contents;
    ByteDetail first = contents_detail(contents, offset);
    size_t size = nan_element_size((FloatFormat)first.nan_format);
    for (size_t i = 0; i < size; i++) {
        ByteDetail detail = offset + i < output->buffer.size ? contents_detail(contents, offset + i)
                                                             : (ByteDetail){0};
        if (detail.nan_position != i + 1 || detail.nan_format != first.nan_format)
            return 0;
    }
    return size;
}

static size_t count_uninitialised(const Output *output, size_t offset) {
    size_t end = offset;
    while (end < output->buffer.size && was_written(output, end) &&
           contents_detail(&output->object->contents, end).unwritten)
        end++;
    return end - offset;
}

/* Padding follows a member, and fills up to an alignment that is larger than itself. It is stored
 * along with that member, or in small pieces among a struct's other stores. */
static bool is_padding(const Output *output, size_t offset, size_t size) {
    size_t end = offset + size, alignment = MIN_OF(end & -end, WIDEST_ALIGNMENT);
    if (!offset || !was_written(output, offset - 1) || size >= alignment)
        return false;
    bool has_own_store = false;
    for (size_t at = offset; at < end; at++)
        has_own_store |= output->buffer.written[at] & STARTS_STORE;
    bool is_one_word = size >= WORD_BYTES && output->buffer.written[offset] & STARTS_STORE;
    return !has_own_store || (output->object->has_mixed_stores && !is_one_word);
}

/* Bytes that are not exactly known, and that have one cause. */
typedef struct Span {
    size_t size;
    ByteUse use;
} Span;

static Span classify(Output *output, size_t offset, ByteDetail detail) {
    if (!was_written(output, offset))
        return (Span){1, BYTE_UNTOUCHED};
    if (detail.unwritten) {
        size_t size = count_uninitialised(output, offset);
        return (Span){size, is_padding(output, offset, size) ? BYTE_PADDING : BYTE_LEFT_OUT};
    }
    if (detail.bounded && (detail.padded || !has_unspecified_bits(detail)))
        return (Span){1, too_wide_result(output) ? BYTE_LEFT_OUT : BYTE_BOUNDED};
    size_t nan_size = detail.nan_position ? whole_nan_size(output, offset) : 0;
    if (!nan_size)
        return (Span){1, detail.padded ? BYTE_COMPARED : BYTE_LEFT_OUT};
    LIST_PUSH(output->machine->arena, &output->buffer.nans,
              (NanElement){(uint32_t)offset, (FloatFormat)detail.nan_format});
    return (Span){nan_size, BYTE_COMPARED};
}

/* The first result that is left out tells more than any padding or NaN before it. */
static void note_cause(const Output *output, size_t offset, ByteDetail detail, ByteUse use) {
    Machine *machine = output->machine;
    Outcome *outcome = &machine->outcome;
    bool is_left_out = use == BYTE_LEFT_OUT;
    outcome->output_poison |= detail.poison;
    outcome->output_uninitialised |= is_left_out && detail.unwritten;
    if (!outcome->detail || (is_left_out && !machine->has_left_out))
        outcome->detail = arena_printf(machine->arena, "line %u: %s reaches offset %zu of %s",
                                       detail.line, describe(output, detail), offset,
                                       object_name(machine->arena, output->object));
    machine->has_left_out |= is_left_out;
    if (is_left_out && !detail.unwritten && !detail.object)
        machine_note_origin(machine, detail.line);
}

static void mask_span(Output *output, size_t offset, Span span) {
    Buffer *buffer = &output->buffer;
    if (!buffer->known)
        buffer->known = memset(ARENA_ARRAY(output->machine->arena, uint8_t, buffer->size),
                               UINT8_MAX, buffer->size);
    for (size_t at = offset; at < offset + span.size; at++) {
        ByteDetail detail = contents_detail(&output->object->contents, at);
        buffer->known[at] = detail.object || detail.nan_position ? 0 : detail.known;
        buffer->bytes[at] &= buffer->known[at];
        if (span.use != BYTE_UNTOUCHED)
            buffer->written[at] = (uint8_t)span.use;
    }
}

static Buffer finish_object(Machine *machine, const MemoryObject *object, size_t size,
                            const Type *type) {
    const Contents *contents = &object->contents;
    Output output = {
        machine,
        object,
        {contents->bytes, size, .written = object->written, .element_bits = type->bits}};
    if (object->written) {
        output.buffer.bounded = result_bounds_find(machine->arena, contents, size, type);
        too_wide_mark(&output.buffer, contents);
    }
    for (size_t at = 0; (at = contents_skip_exact(contents, at, size)) < size;) {
        ByteDetail detail = contents_detail(contents, at);
        move_to_byte(&output, at);
        if (is_exact_remnant(&output, detail)) {
            at++;
            continue;
        }
        Span span = classify(&output, at, detail);
        mask_span(&output, at, span);
        if (span.use != BYTE_UNTOUCHED && span.use != BYTE_BOUNDED)
            note_cause(&output, at, detail, span.use);
        at += span.size;
    }
    for (size_t at = 0; object->written && at < size; at++)
        object->written[at] &= (uint8_t)~STARTS_STORE;
    return output.buffer;
}

/* nvcc declares every array as bytes, so the alignment says more than the type. */
static unsigned guess_element_bits(const MemoryObject *object, size_t size) {
    size_t bytes = object->align > sizeof(uint64_t) ? sizeof(uint32_t) : object->align;
    while (size % bytes)
        bytes /= 2;
    return (unsigned)(8 * bytes);
}

static void finish_variable(Machine *machine, const MemoryObject *object, size_t size) {
    Buffer buffer =
        finish_object(machine, object, size, type_bits(guess_element_bits(object, size)));
    buffer.variable = arena_string(machine->arena, object->name);
    machine->outcome.buffers[machine->outcome.buffer_count++] = buffer;
}

static void finish_written_variables(Machine *machine) {
    LIST_EACH(variable, &machine->variables) {
        const MemoryObject *object = *variable;
        if (object->written && !object->is_removable)
            finish_variable(machine, object, object->size);
        for (size_t at = 0; object->written && object->is_removable && at < object->size; at++)
            if (object->written[at] && !machine->outcome.unobservable)
                machine->outcome.unobservable = arena_string(machine->arena, object->name);
    }
}

static const MemoryObject *find_variable(const Machine *machine, const OutputVariable *wanted) {
    LIST_EACH(variable, &machine->variables) {
        if (string_equal((*variable)->name, wanted->name) && (*variable)->size >= wanted->size)
            return *variable;
    }
    return NULL;
}

static void finish_wanted_variables(Machine *machine) {
    LIST_EACH(wanted, machine->options.variables) {
        const MemoryObject *object = find_variable(machine, wanted);
        if (!object) {
            machine_stop(machine, RUN_UNSUPPORTED, NULL, 0, "there is no variable %s of %s",
                         wanted->name, byte_count_text(machine->arena, wanted->size));
            return;
        }
        finish_variable(machine, object, wanted->size);
    }
}

/* As the runners leave it, once they have cleared it. */
static Buffer finish_table(Machine *machine, const MemoryObject *object) {
    if (object->written)
        machine_stop(machine, RUN_UNSUPPORTED, NULL, 0,
                     "the kernel writes argument %u, which is a table of pointers", object->buffer);
    return (Buffer){ARENA_ARRAY(machine->arena, uint8_t, object->size), object->size,
                    .element_bits = 64};
}

void results_finish(Machine *machine) {
    const Launch *launch = machine->launch;
    Outcome *outcome = &machine->outcome;
    outcome->buffers =
        ARENA_ARRAY(machine->arena, Buffer, launch->args.count + machine->variables.count);
    outcome->buffer_count = launch->args.count;
    for (uint32_t i = 0; i < launch->args.count; i++) {
        const MemoryObject *object = machine->buffers[i];
        if (arg_is_table(&launch->args.items[i]))
            outcome->buffers[i] = finish_table(machine, object);
        else if (object)
            outcome->buffers[i] =
                finish_object(machine, object, object->size, launch->args.items[i].type);
    }
    (machine->options.variables ? finish_wanted_variables : finish_written_variables)(machine);
}
