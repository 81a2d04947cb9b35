/* A guess becomes text and is read back, so that the printed launch cannot differ from it. */
#include "oracle/infer/guess.h"

#include <inttypes.h>

#include "core/program/launch_flags.h"

enum {
    WHOLE_NUMBERS = 11, /* a prime, so that the list repeats out of step with rows and warps */
    LARGEST_WHOLE = 4,
    /* A struct cannot hold a buffer, so its pointers share another argument's, this far apart. */
    REGION_BYTES = 1 << 14,
};

Guess guess_copy(Arena *arena, const Shape *shape, const Guess *guess) {
    return (Guess){guess->geometry,
                   arena_copy(arena, guess->choices, shape->fields.count * sizeof(Choice))};
}

static void print_contents(const Type *type, const Choice *choice, uint64_t count, Text *out) {
    Random random = random_seeded(choice->seed);
    if (choice->temper == TEMPER_EDGE || choice->temper == TEMPER_RANDOM)
        text_printf(out, "=%s:%u", choice->temper == TEMPER_EDGE ? "edge" : "rand", choice->seed);
    if (choice->temper != TEMPER_TAME)
        return;
    if (type->kind != TYPE_FLOAT)
        text_printf(out, "=rand:%u:%s", choice->seed, choice->size < 2 ? "0..1" : "1..7");
    for (uint64_t i = 0; type->kind == TYPE_FLOAT && i < MIN_OF(count, WHOLE_NUMBERS); i++)
        text_printf(out, "%c%d", i ? ',' : '=',
                    (int)random_below(&random, 2 * LARGEST_WHOLE + 1) - LARGEST_WHOLE);
}

static bool make_buffer(Arena *arena, const Type *type, const Choice *choice, uint64_t bytes,
                        Arg *arg, Error *err) {
    uint64_t size = type->bits / 8, count = MAX_OF(bytes / size + (bytes % size != 0), 1);
    Text text = {0};
    if (type->kind == TYPE_FLOAT)
        text_append(&text, float_format_name(type->format));
    else
        text_printf(&text, "u%u", type->bits);
    text_printf(&text, "[%" PRIu64 "]", count);
    print_contents(type, choice, count, &text);
    bool ok = arg_parse(arena, text_string(&text), false, arg, err);
    text_free(&text);
    return ok;
}

static bool make_number(Arena *arena, const Field *field, const Choice *choice, Arg *arg,
                        Error *err) {
    const Type *type = field->is_pointer ? type_unsigned(64) : field->type;
    Arg one;
    *arg = (Arg){ARG_SCALAR, type, choice->size};
    if (choice->temper != TEMPER_TAME || type->kind == TYPE_FLOAT) {
        if (!make_buffer(arena, type, choice, 1, &one, err))
            return false;
        arg->bits = 0;
        for (uint32_t byte = 0; byte < type->bits / 8; byte++)
            arg->bits |= (uint64_t)one.bytes[byte] << 8 * byte;
    }
    arg->bits &= low_mask(field->is_pointer ? 64 : field->value_bits);
    return true;
}

/* The field whose buffer the pointers in structs point into; NO_INDEX if there is none. */
static uint32_t find_host(const Shape *shape, const Guess *guess, uint32_t *guests) {
    uint32_t host = NO_INDEX;
    for (uint32_t i = 0; i < shape->fields.count; i++) {
        if (!choice_is_pointer(&shape->fields.items[i], &guess->choices[i]))
            continue;
        if (shape->fields.items[i].in_struct)
            ++*guests;
        else if (host == NO_INDEX)
            host = i;
    }
    return host;
}

static void add_to_struct(Arena *arena, Arg *whole, const Arg *field) {
    Arg *fields = ARENA_ARRAY(arena, Arg, whole->count + 1);
    for (uint32_t i = 0; i < whole->count; i++)
        fields[i] = whole->fields[i];
    fields[whole->count] = *field;
    *whole = (Arg){ARG_STRUCT, .fields = fields, .count = whole->count + 1};
}

bool guess_launch(Arena *arena, const Shape *shape, const Guess *guess, Launch *launch,
                  Error *err) {
    uint32_t guests = 0, placed = 0, host = find_host(shape, guess, &guests);
    *launch = guess->geometry;
    for (uint32_t i = 0; i < shape->fields.count; i++) {
        const Field *field = &shape->fields.items[i];
        const Choice *choice = &guess->choices[i];
        uint64_t least =
            MAX_OF(field->least_bytes, i == host ? (uint64_t)guests * REGION_BYTES : 0);
        Arg arg = {ARG_NULL};
        if (!choice_is_pointer(field, choice)) {
            if (!make_number(arena, field, choice, &arg, err))
                return false;
        } else if (!field->in_struct) {
            if (!make_buffer(arena, field->type, choice, MAX_OF(choice->bytes, least), &arg, err))
                return false;
        } else if (host != NO_INDEX) {
            arg = (Arg){ARG_POINTER, .bits = (uint64_t)++placed * REGION_BYTES,
                        .buffer = shape->fields.items[host].parameter};
        }
        if (field->parameter == launch->args.count)
            LIST_PUSH(arena, &launch->args, field->in_struct ? (Arg){0} : arg);
        if (field->in_struct)
            add_to_struct(arena, &launch->args.items[field->parameter], &arg);
    }
    return launch_validate(launch, err);
}
