#include "core/ptx/selector.h"

/* From the lowest bit: three for each digit, three for the count, one for halves. */
enum { MAX_DIGITS = 4, DIGIT_BITS = 3, COUNT_AT = MAX_DIGITS * DIGIT_BITS, HALVES_AT = 15 };

static uint16_t pack(PtxSelector selector) {
    unsigned packed = selector.count << COUNT_AT | (unsigned)(selector.width == 16) << HALVES_AT;
    for (unsigned i = 0; i < selector.count; i++)
        packed |= (unsigned)selector.parts[i] << i * DIGIT_BITS;
    return selector.count ? (uint16_t)packed : 0;
}

PtxSelector ptx_selector_unpack(uint16_t packed) {
    PtxSelector selector = {.width = packed >> HALVES_AT ? 16 : 8,
                            .count = (unsigned)bit_field(packed, COUNT_AT, DIGIT_BITS)};
    for (unsigned i = 0; i < MAX_DIGITS; i++)
        selector.parts[i] = (uint8_t)bit_field(packed, i * DIGIT_BITS, DIGIT_BITS);
    return selector;
}

uint16_t ptx_selector_parse(const char *word, size_t length) {
    if (length < 2 || length > 1 + MAX_DIGITS || (word[0] != 'b' && word[0] != 'h'))
        return 0;
    PtxSelector selector = {.width = word[0] == 'b' ? 8 : 16};
    for (const char *digit = word + length - 1; digit > word; digit--) {
        if (*digit < '0' || *digit > '7')
            return 0;
        selector.parts[selector.count++] = (uint8_t)(*digit - '0');
    }
    return pack(selector);
}

void ptx_selector_print(uint16_t packed, Text *out) {
    PtxSelector selector = ptx_selector_unpack(packed);
    text_append(out, selector.width == 8 ? ".b" : ".h");
    for (unsigned i = MIN_OF(selector.count, MAX_DIGITS); i-- > 0;)
        text_append_char(out, (char)('0' + selector.parts[i]));
}

static bool is_mask(PtxSelect select) {
    return select == PTX_SELECT_HALF_MASK || select == PTX_SELECT_BYTE_MASK;
}

static unsigned simd_width(PtxSelect select) {
    return select == PTX_SELECT_HALVES || select == PTX_SELECT_HALF_MASK ? 16 : 8;
}

bool ptx_selector_fits(PtxSelect select, uint16_t packed) {
    if (!packed || select == PTX_SELECT_NOTHING)
        return !packed && select != PTX_SELECT_MERGE;
    PtxSelector selector = ptx_selector_unpack(packed);
    unsigned lanes = 32 / selector.width;
    if (select == PTX_SELECT_PART || select == PTX_SELECT_MERGE)
        return selector.count == 1 && selector.parts[0] < lanes;
    bool fits =
        selector.width == simd_width(select) && (is_mask(select) || selector.count == lanes);
    for (unsigned i = 0; i < selector.count; i++) {
        bool rises = i == 0 || selector.parts[i] > selector.parts[i - 1];
        fits &=
            is_mask(select) ? rises && selector.parts[i] < lanes : selector.parts[i] < 2 * lanes;
    }
    return fits;
}

/* ptxas takes .b1024 for the type of that name, and rejects it as a selector. */
static uint16_t readable(uint16_t packed) {
    return packed == ptx_selector_parse("b1024", 5) ? ptx_selector_parse("b1025", 5) : packed;
}

uint16_t ptx_selector_draw(PtxSelect select, Random *random) {
    enum { PERCENT_WITHOUT = 40 };
    if (select == PTX_SELECT_NOTHING ||
        (select != PTX_SELECT_MERGE && random_percent(random, PERCENT_WITHOUT)))
        return 0;
    if (select == PTX_SELECT_PART || select == PTX_SELECT_MERGE) {
        unsigned width = random_percent(random, 50) ? 8 : 16;
        return pack((PtxSelector){width, 1, {(uint8_t)random_below(random, 32 / width)}});
    }
    PtxSelector selector = {.width = simd_width(select)};
    unsigned lanes = 32 / selector.width;
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (!is_mask(select))
            selector.parts[selector.count++] = (uint8_t)random_below(random, 2 * lanes);
        else if (random_percent(random, 50))
            selector.parts[selector.count++] = (uint8_t)lane;
    }
    return readable(pack(selector));
}
