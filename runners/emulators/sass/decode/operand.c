#include "runners/emulators/sass/decode/operand.h"

#include <math.h>
#include <stdlib.h>

#include "runners/emulators/sass/decode/scan.h"

static const struct {
    const char *name;
    SassSuffixGroup group;
    SassSwizzle swizzle;
    uint32_t flipped;
} suffixes[] = {
    {".H0_NH1", SASS_HALVES, {16, 16, 0}, 1U << 15}, /* the high half is named first */
    {".H0_H0", SASS_HALVES, {16, 0, 0}},
    {".H1_H1", SASS_HALVES, {16, 16, 16}},
    {".H0", SASS_PART, {0}},
    {".H1", SASS_PART, {16, 16, 16}},
    {".B0", SASS_PART, {0}},
    {".B1", SASS_PART, {8, 8, 8}},
    {".B2", SASS_PART, {8, 16, 16}},
    {".B3", SASS_PART, {8, 24, 24}},
    {".F32x2.HI_LO", SASS_FLOAT_PAIR, {0}},
    {".F32x2.LO_HI", SASS_FLOAT_PAIR, {32, 32, 0}},
    {".F32", SASS_ONE_FLOAT, {32, 0, 0}},
    {".SIGN", SASS_SIGN, {0}},
    {".24", SASS_KEPT_BITS, {0}},
    {".28", SASS_KEPT_BITS, {0}},
    {".ROW", SASS_LAYOUT, {0}},
    {".COL", SASS_LAYOUT, {0}},
};

/* There are no clusters, the stack may grow down to address 0, and the shared window starts at a
 * multiple of 4 GiB. */
static const struct {
    const char *name;
    SassSpecial special;
} specials[] = {
    {"SRZ", SASS_SPECIAL_ZERO},        {"SR_CgaCtaId", SASS_SPECIAL_ZERO},
    {"SR_CgaSize", SASS_SPECIAL_ZERO}, {"SR_LMEMHIOFF", SASS_SPECIAL_ZERO},
    {"SR_SWINLO", SASS_SPECIAL_ZERO},  {"SR_TID.X", SASS_THREAD_X},
    {"SR_TID.Y", SASS_THREAD_Y},       {"SR_TID.Z", SASS_THREAD_Z},
    {"SR_CTAID.X", SASS_BLOCK_X},      {"SR_CTAID.Y", SASS_BLOCK_Y},
    {"SR_CTAID.Z", SASS_BLOCK_Z},      {"SR_LANEID", SASS_LANE},
    {"SR_EQMASK", SASS_LANE_EQUAL},    {"SR_LTMASK", SASS_LANES_BELOW},
    {"SR_LEMASK", SASS_LANES_UP_TO},   {"SR_GTMASK", SASS_LANES_ABOVE},
    {"SR_GEMASK", SASS_LANES_FROM},    {"SR_SWINHI", SASS_SHARED_WINDOW_HIGH},
    {"SR_CLOCKLO", SASS_CLOCK},        {"SR_GLOBALTIMERLO", SASS_CLOCK},
};

/* The readers up to read_atom leave `text` alone when they fail. */
static bool read_numbered(Bytes *text, const char *prefix, uint64_t limit, uint64_t *number) {
    Bytes rest = *text;
    if (!scan_literal(&rest, prefix) || !scan_digits(&rest, 10, number) || *number >= limit)
        return false;
    *text = rest;
    return true;
}

static bool read_register(Bytes *text, uint16_t *index) {
    uint64_t number;
    if (read_numbered(text, "R", SASS_NUMBERED_REGISTERS, &number))
        *index = (uint16_t)number;
    else if (read_numbered(text, "UR", SASS_NUMBERED_REGISTERS, &number))
        *index = (uint16_t)(SASS_FIRST_UNIFORM + number);
    else if (scan_literal(text, "RZ") || scan_literal(text, "URZ"))
        *index = SASS_NO_REGISTER;
    else if (scan_literal(text, "Rpc.LO"))
        *index = SASS_RESUME_PC;
    else if (scan_literal(text, "Rpc.HI"))
        *index = SASS_RESUME_PC + 1;
    else
        return false;
    return true;
}

static bool read_predicate(Bytes *text, uint16_t *index) {
    uint64_t number;
    if (read_numbered(text, "P", SASS_TRUE_PREDICATE, &number))
        *index = (uint16_t)number;
    else if (read_numbered(text, "UP", SASS_TRUE_PREDICATE, &number))
        *index = (uint16_t)(SASS_FIRST_UNIFORM_PREDICATE + number);
    else if (scan_literal(text, "PT") || scan_literal(text, "UPT"))
        *index = SASS_TRUE_PREDICATE;
    else
        return false;
    return true;
}

static bool read_hexadecimal(Bytes *text, uint64_t *value) {
    Bytes rest = *text;
    bool is_negative = scan_literal(&rest, "-");
    if (!scan_literal(&rest, "0x") || !scan_digits(&rest, 16, value))
        return false;
    *value = is_negative ? 0 - *value : *value;
    *text = rest;
    return true;
}

static bool read_decimal(Bytes *text, uint64_t *bits) {
    Bytes rest = *text;
    bool is_negative = scan_literal(&rest, "-");
    scan_literal(&rest, "+");
    double value;
    if (scan_literal(&rest, "INF")) {
        value = HUGE_VAL;
    } else if (scan_literal(&rest, "QNAN") || scan_literal(&rest, "SNAN")) {
        value = nan("");
    } else if (scan_is_digit(scan_peek(&rest))) {
        Bytes word = scan_word(&rest, ".+-");
        char digits[64] = {0}, *end;
        memcpy(digits, word.data, MIN_OF(word.size, sizeof digits - 1));
        value = strtod(digits, &end);
        /* The low half is all that an instruction with this suffix reads anyway. */
        end += string_equal(end, ".H0") ? strlen(end) : 0;
        if ((size_t)(end - digits) != word.size)
            return false;
    } else {
        return false;
    }
    value = is_negative ? -value : value;
    memcpy(bits, &value, sizeof value);
    *text = rest;
    return true;
}

static bool read_special(Bytes *text, uint64_t *special) {
    Bytes rest = *text;
    Bytes name = scan_word(&rest, ".");
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (scan_equals(name, specials[i].name)) {
            *special = specials[i].special;
            *text = rest;
            return true;
        }
    }
    return false;
}

/* A global variable's address is known only at launch. Any other is an offset in its space. */
static bool resolve_variable(const ElfFile *elf, Bytes name, SassOperand *operand) {
    uint32_t index;
    operand->kind = SASS_VARIABLE;
    if (!elf)
        return true;
    if (!map_find(&elf->symbols_by_name, name.data, name.size, &index))
        return false;
    const ElfSymbol *symbol = &elf->symbols.items[index];
    if (symbol->section == 0 && library_function_named(symbol->name)) {
        operand->kind = SASS_LABEL;
        operand->value = sass_external_address(symbol->name);
        return true;
    }
    if (symbol->section == 0 || symbol->section >= SASS_NO_REGISTER)
        return false;
    bool is_global = string_starts_with(elf->sections.items[symbol->section].name, ".nv.global");
    operand->kind = is_global ? SASS_VARIABLE : SASS_IMMEDIATE;
    operand->index = (uint16_t)symbol->section;
    operand->value = symbol->value;
    return true;
}

static bool resolve_name(const SassScope *scope, Bytes name, SassOperand *operand) {
    uint32_t found;
    operand->kind = SASS_LABEL;
    if (map_find(scope->labels, name.data, name.size, &found))
        operand->value = sass_code_address(scope->section, found);
    else if (map_find(&scope->listing->by_name, name.data, name.size, &found))
        operand->value = sass_code_address(found, 0);
    else
        return resolve_variable(scope->elf, name, operand);
    return true;
}

/* (name), ((name + 0x10)) or ((name + label@srel)). */
static bool read_expression(const SassScope *scope, Bytes *text, SassOperand *operand) {
    if (!scan_literal(text, "("))
        return false;
    bool is_sum = scan_literal(text, "(");
    if (!resolve_name(scope, scan_word(text, ".$"), operand))
        return false;
    if (!is_sum)
        return scan_literal(text, ")");
    uint64_t addend;
    if (!scan_literal(text, " + "))
        return false;
    if (!read_hexadecimal(text, &addend)) {
        Bytes label = scan_word(text, ".$");
        uint32_t offset;
        if (!map_find(scope->labels, label.data, label.size, &offset) ||
            !scan_literal(text, "@srel"))
            return false;
        addend = offset;
    }
    operand->value += addend;
    return scan_literal(text, "))");
}

static bool read_address_half(const SassScope *scope, Bytes *text, SassOperand *operand) {
    bool is_high = scan_literal(text, "hi");
    if ((!is_high && !scan_literal(text, "lo")) || !read_expression(scope, text, operand))
        return false;
    uint8_t from = is_high ? 32 : 0;
    operand->swizzle = (SassSwizzle){32, from, from};
    if (operand->kind == SASS_LABEL)
        operand->kind = SASS_IMMEDIATE;
    return true;
}

static bool read_address_term(Bytes *text, SassOperand *operand) {
    uint64_t number;
    uint16_t index;
    if (read_hexadecimal(text, &number)) {
        operand->value += number;
        return true;
    }
    if (!read_register(text, &index))
        return false;
    if (index != SASS_NO_REGISTER) {
        uint16_t *slot = index >= SASS_FIRST_UNIFORM ? &operand->uniform_index : &operand->index;
        if (*slot != SASS_NO_REGISTER)
            return false;
        *slot = index;
    }
    scan_literal(text, ".64");
    operand->has_narrow_base |= scan_literal(text, ".U32");
    if (read_numbered(text, ".X", UINT8_MAX, &number))
        operand->scale = (uint8_t)number;
    return true;
}

static bool read_address(Bytes *text, SassOperandKind kind, SassOperand *operand) {
    operand->kind = kind;
    operand->index = operand->uniform_index = operand->descriptor = SASS_NO_REGISTER;
    operand->scale = 1;
    do {
        if (!read_address_term(text, operand))
            return false;
    } while (scan_literal(text, "+"));
    return scan_literal(text, "]");
}

static bool read_constant(Bytes *text, SassOperand *operand) {
    uint64_t bank;
    if (!read_hexadecimal(text, &bank) || bank >= SASS_CONSTANT_BANKS || !scan_literal(text, "]"))
        return false;
    operand->bank = (uint8_t)bank;
    scan_spaces(text);
    return scan_literal(text, "[") && read_address(text, SASS_CONSTANT, operand);
}

static bool read_described_address(Bytes *text, SassOperand *operand) {
    uint16_t descriptor;
    if (!read_register(text, &descriptor) || !scan_literal(text, "][") ||
        !read_address(text, SASS_ADDRESS, operand))
        return false;
    operand->descriptor = descriptor;
    return true;
}

static bool read_compound(const SassScope *scope, Bytes *text, SassOperand *operand) {
    if (scan_literal(text, "c["))
        return read_constant(text, operand);
    if (scan_literal(text, "desc["))
        return read_described_address(text, operand);
    if (scan_literal(text, "["))
        return read_address(text, SASS_ADDRESS, operand);
    if (scan_literal(text, "32@"))
        return read_address_half(scope, text, operand);
    return scan_literal(text, "`") && read_expression(scope, text, operand);
}

static bool read_atom(const SassScope *scope, Bytes *text, SassOperand *operand) {
    if (read_register(text, &operand->index)) {
        operand->kind = SASS_REGISTER;
    } else if (read_predicate(text, &operand->index)) {
        operand->kind = SASS_PREDICATE;
    } else if (read_numbered(text, "B", SASS_CONVERGENCE_BARRIERS, &operand->value) ||
               read_numbered(text, "SB", SASS_CONVERGENCE_BARRIERS, &operand->value)) {
        operand->kind = SASS_BARRIER;
    } else if (scan_literal(text, "{")) {
        operand->kind = SASS_BARRIER; /* a list of scoreboards, which are not modelled */
        scan_word(text, ",");
        return scan_literal(text, "}");
    } else if (scan_literal(text, "PR")) {
        operand->kind = SASS_PREDICATE_FILE;
    } else if (scan_literal(text, "UPR")) {
        operand->kind = SASS_PREDICATE_FILE;
        operand->index = SASS_FIRST_UNIFORM_PREDICATE;
    } else if (scan_peek(text) == 'S') {
        operand->kind = SASS_SPECIAL;
        return read_special(text, &operand->value);
    } else {
        operand->value = 0;
        return read_compound(scope, text, operand);
    }
    return true;
}

static void read_suffix(Bytes *text, SassOperand *operand) {
    scan_literal(text, ".reuse");
    for (size_t i = 0; i < COUNT_OF(suffixes) && scan_peek(text) == '.'; i++) {
        if (operand->suffix == SASS_NO_SUFFIX && scan_literal(text, suffixes[i].name)) {
            operand->suffix = suffixes[i].group;
            operand->swizzle = suffixes[i].swizzle;
            operand->flipped = suffixes[i].flipped;
        }
    }
    /* Negative, positive: the high float of the pair changes its sign. */
    bool is_pair = operand->suffix == SASS_FLOAT_PAIR || operand->suffix == SASS_ONE_FLOAT;
    if (is_pair && scan_literal(text, ".NP"))
        operand->flipped = UINT64_C(1) << 63;
    scan_literal(text, ".reuse");
}

static bool read_with_modifiers(const SassScope *scope, Bytes *text, SassOperand *operand) {
    if (scan_literal(text, "-"))
        operand->modifiers = SASS_NEGATED;
    else if (scan_literal(text, "~") || scan_literal(text, "!"))
        operand->modifiers = SASS_INVERTED;
    bool is_absolute = scan_literal(text, "|");
    if (!read_atom(scope, text, operand))
        return false;
    read_suffix(text, operand);
    if (!is_absolute)
        return true;
    operand->modifiers |= SASS_ABSOLUTE;
    if (!scan_literal(text, "|"))
        return false;
    read_suffix(text, operand);
    return true;
}

bool sass_operand_read(const SassScope *scope, Bytes *text, SassOperand *operand) {
    *operand = (SassOperand){0};
    Bytes ahead = *text;
    if (read_hexadecimal(text, &operand->value))
        operand->kind = SASS_IMMEDIATE;
    else if (!scan_literal(&ahead, "32@") && read_decimal(text, &operand->value))
        operand->kind = SASS_DECIMAL;
    else if (!read_with_modifiers(scope, text, operand))
        return false;
    return text->size == 0 || scan_peek(text) == ',' || scan_peek(text) == ' ';
}
