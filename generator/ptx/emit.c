#include "generator/ptx/emit.h"

#include <assert.h>
#include <string.h>

Operand new_register(Generator *gen, uint32_t bits) {
    const Type *type = type_bits(bits);
    return operand_variable(function_add_variable(gen->module, current_function(gen), type, NULL),
                            type);
}

Operand as_bits(const Generator *gen, Operand value) {
    if (value.kind == OPERAND_VARIABLE)
        value.type = current_function(gen)->variables.items[value.index].type;
    return value;
}

Operand in_register(Generator *gen, Operand value) {
    if (value.kind == OPERAND_VARIABLE)
        return value;
    Operand copy = new_register(gen, value.type->bits);
    emit_move(gen, copy, value);
    return copy;
}

uint32_t add_symbol(Generator *gen, const char *stem, Symbol symbol) {
    symbol.name = arena_printf(gen->arena, "%s%u", stem, gen->module->symbols.count);
    symbol.function = symbol.space == SPACE_CONSTANT ? NO_INDEX : gen->function;
    return module_add_symbol(gen->module, symbol);
}

const char *spell(char spelling[SPELLING_SIZE], const char *generic, uint32_t bits) {
    char *next = spelling;
    for (; *generic; generic++) {
        if (*generic != '#' && *generic != '@') {
            *next++ = *generic;
            continue;
        }
        uint32_t number = *generic == '#' ? bits : 2 * bits;
        for (uint32_t power = 100; power > 0; power /= 10)
            if (number >= power)
                *next++ = (char)('0' + number / power % 10);
    }
    *next = '\0';
    return spelling;
}

const char *spelling_choose(Generator *gen, char generic[SPELLING_SIZE], const char *spellings) {
    char *out = generic;
    while (*spellings) {
        size_t group = strcspn(spellings, ".");
        const char *chosen = spellings;
        uint32_t seen = 0;
        for (const char *at = spellings; at < spellings + group; at += strcspn(at, "|.") + 1)
            if (random_below(gen->random, ++seen) == 0)
                chosen = at;
        size_t length = strcspn(chosen, "|.");
        memcpy(out, chosen, length);
        out += length;
        spellings += group;
        if (*spellings)
            *out++ = *spellings++;
    }
    *out = '\0';
    return generic;
}

const Instr *form_spelled(const char *spelling) {
    PtxForms forms = ptx_forms_spelled(spelling, strlen(spelling));
    assert(forms.count > 0);
    return &forms.items[0];
}

void emit_spelled(Generator *gen, const char *generic, uint32_t bits, const Operand *operands,
                  uint32_t count) {
    char spelling[SPELLING_SIZE];
    instr_append(gen, ptx_build(gen->arena, spell(spelling, generic, bits), operands, count));
}

Operand emit_with_result(Generator *gen, uint32_t result_bits, const char *generic, uint32_t bits,
                         Operand *operands, uint32_t count) {
    operands[0] = new_register(gen, result_bits);
    emit_spelled(gen, generic, bits, operands, count);
    return operands[0];
}

void emit_move(Generator *gen, Operand to, Operand from) {
    uint32_t bits = to.type->bits;
    if (bits == 1) {
        EMIT(gen, "mov.pred", bits, to, from);
    } else if (bits == 8) { /* mov has no such form */
        Operand wider =
            from.kind == OPERAND_CONSTANT ? in_register(gen, word((uint8_t)from.bits)) : from;
        EMIT(gen, "cvt.u8.u8", bits, to, wider);
    } else if (bits == 128 && from.kind == OPERAND_CONSTANT) {
        Operand halves[2];
        halves[0] = in_register(gen, constant_bits(64, from.bits));
        halves[1] = in_register(gen, constant_bits(64, from.bits >> 64));
        EMIT(gen, "mov.b128", bits, to, operand_list(gen->arena, NULL, halves, 2));
    } else {
        EMIT(gen, "mov.b#", bits, to, from);
    }
}

void emit_split(Generator *gen, Operand whole, Operand halves[2]) {
    uint32_t bits = whole.type->bits;
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = new_register(gen, bits / 2);
    EMIT(gen, "mov.b#", bits, operand_list(gen->arena, NULL, halves, 2), whole);
}

Operand emit_join(Generator *gen, const Operand halves[2]) {
    uint32_t bits = 2 * halves[0].type->bits;
    return EMIT_VALUE(gen, "mov.b#", bits, operand_list(gen->arena, NULL, halves, 2));
}

Operand emit_resize(Generator *gen, Operand value, uint32_t bits, bool is_signed) {
    static const char *const from[][2] = {{"cvt.u#.u8", "cvt.s#.s8"},
                                          {"cvt.u#.u16", "cvt.s#.s16"},
                                          {"cvt.u#.u32", "cvt.s#.s32"},
                                          {"cvt.u#.u64", "cvt.s#.s64"}};
    uint32_t old_bits = value.type->bits;
    Operand halves[2];
    if (old_bits == bits)
        return value;
    if (value.kind == OPERAND_CONSTANT)
        return constant_bits(bits, is_signed ? (Uint128)sign_extend128(value.bits, old_bits)
                                             : value.bits);
    if (old_bits == 128) {
        emit_split(gen, value, halves);
        return emit_resize(gen, halves[0], bits, is_signed);
    }
    if (bits == 128) {
        halves[0] = emit_resize(gen, value, 64, is_signed);
        halves[1] = EMIT_VALUE(gen, "shr.s64", 64, halves[0], word(is_signed ? 63 : 7));
        return emit_join(gen, halves);
    }
    return EMIT_VALUE(gen, from[count_trailing_zeros(old_bits / 8, 32)][is_signed], bits, value);
}
