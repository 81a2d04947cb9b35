#include "reducer/localize/explain/inputs.h"

#include <string.h>

#include "core/program/pointer_table.h"

static void add_format(InputSource *source, Arena *arena, const Type *type) {
    if (type && type_scalar(type)->kind == TYPE_FLOAT)
        LIST_PUSH(arena, &source->formats, type_scalar(type)->format);
}

InputSource input_source_create(Arena *arena, const Suspects *suspects) {
    InputSource source = {random_seeded(1)};
    LIST_EACH(suspect, &suspects->list) {
        add_format(&source, arena, suspect->type);
        LIST_EACH(operand, &suspect->sources) {
            add_format(&source, arena, operand->type);
            if (operand->has_bits)
                LIST_PUSH(arena, &source.constants, (uint64_t)operand->bits);
        }
    }
    return source;
}

static uint64_t draw_near(Random *random, uint64_t value) {
    uint64_t near = value + random_below(random, 5) - 2;
    return random_percent(random, 25) ? -near : near;
}

/* Where the element is wider than the float, each part gets one. */
static uint64_t draw_floats(InputSource *source, unsigned width) {
    FloatFormat format =
        source->formats.items[random_below(&source->random, source->formats.count)];
    uint64_t bits = 0;
    for (unsigned at = 0; at < width; at += float_width(format)) {
        uint64_t ordinary =
            float_from_double(format, random_below(&source->random, 4096) / 512.0 - 4);
        bits |= (random_percent(&source->random, 30) ? ordinary
                                                     : float_random_edge(format, &source->random))
                << at;
    }
    return bits;
}

static uint64_t draw(InputSource *source, unsigned width, uint64_t given) {
    enum { NEAR, RANDOM, SMALL, EDGE, POWER, CONSTANT, FLOATS };
    Random *random = &source->random;
    const uint32_t weights[] = {[NEAR] = 2,
                                [RANDOM] = 8,
                                [SMALL] = 3,
                                [EDGE] = 3,
                                [POWER] = 2,
                                [CONSTANT] = source->constants.count ? 2 : 0,
                                [FLOATS] = source->formats.count ? 14 : 0};
    const uint64_t sign = low_mask(width) ^ low_mask(width - 1);
    const uint64_t edges[] = {0, 0, 1, UINT64_MAX, sign, sign, sign - 1, sign + 1};
    switch (random_weighted(random, weights, COUNT_OF(weights))) {
    case NEAR: return draw_near(random, given);
    case RANDOM: return random_next(random);
    case SMALL: return random_below(random, random_percent(random, 50) ? 4 : 2 * width);
    case EDGE: return RANDOM_PICK(random, edges);
    case POWER: return draw_near(random, UINT64_C(1) << random_below(random, width));
    case CONSTANT: {
        uint64_t constant = source->constants.items[random_below(random, source->constants.count)];
        return random_percent(random, 50) ? constant : draw_near(random, constant);
    }
    default: return draw_floats(source, width);
    }
}

static uint64_t fill_element(InputSource *source, unsigned width, uint64_t given, InputFill fill) {
    const uint64_t fixed[FILL_COUNT] = {
        [FILL_SIGN_BIT] = low_mask(width) ^ low_mask(width - 1), [FILL_ONES] = UINT64_MAX};
    return (fill == FILL_DRAWN ? draw(source, width, given) : fixed[fill]) & low_mask(width);
}

bool input_can_vary(const Arg *arg) {
    return arg->kind == ARG_SCALAR || arg->kind == ARG_STRUCT ||
           (arg->kind == ARG_BUFFER && !arg_is_table(arg));
}

Arg input_vary(InputSource *source, Arena *arena, const Arg *arg, InputFill fill) {
    Arg varied = *arg;
    varied.recipe = NULL;
    if (arg->kind == ARG_SCALAR) {
        varied.bits = fill_element(source, arg->type->bits, arg->bits, fill);
    } else if (arg->kind == ARG_STRUCT) {
        Arg *fields = ARENA_ARRAY(arena, Arg, arg->count);
        for (uint32_t i = 0; i < arg->count; i++)
            fields[i] = input_vary(source, arena, &arg->fields[i], fill);
        varied.fields = fields;
    } else if (input_can_vary(arg)) {
        size_t size = arg->type->bits / 8;
        uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, arg_buffer_bytes(arg));
        for (uint32_t i = 0; i < arg->count; i++) {
            uint64_t bits = 0;
            memcpy(&bits, arg->bytes + i * size, size);
            bits = fill_element(source, arg->type->bits, bits, fill);
            memcpy(bytes + i * size, &bits, size);
        }
        varied.bytes = bytes;
    }
    return varied;
}
