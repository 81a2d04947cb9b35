#include "runners/emulators/sass/decode/decoder.h"

#include <assert.h>

#include "runners/emulators/sass/decode/operand.h"
#include "runners/emulators/sass/decode/scan.h"
#include "runners/emulators/sass/decode/shape.h"

enum { MAX_WORDS = 256, MAX_MODIFIERS = 12 };

/* A word is the text of a modifier. Each word that any row names has a number. */
typedef struct WordSet {
    uint64_t bits[MAX_WORDS / 64];
} WordSet;

/* A row of the opcode table, with its strings parsed. */
typedef struct DecoderRow {
    const SassOpcode *opcode;
    SassShape shape;
    WordSet required, accepted;
} DecoderRow;

typedef LIST(DecoderRow) DecoderRowList;

struct SassDecoder {
    Map opcode_numbers, word_numbers;
    LIST(DecoderRowList) rows;        /* by opcode */
    LIST(SassModifierEffect) effects; /* by word */
};

/* An instruction's text, taken apart. */
typedef struct Statement {
    Bytes mnemonic;
    const DecoderRowList *rows;
    uint32_t words[MAX_MODIFIERS];
    uint32_t word_count;
    WordSet word_set;
    SassOperandList operands;
} Statement;

static void word_set_add(WordSet *set, uint32_t word) {
    set->bits[word / 64] |= UINT64_C(1) << word % 64;
}

static bool word_set_within(const WordSet *part, const WordSet *whole) {
    for (size_t i = 0; i < COUNT_OF(part->bits); i++)
        if (part->bits[i] & ~whole->bits[i])
            return false;
    return true;
}

static uint32_t number_word(Arena *arena, SassDecoder *decoder, Bytes word) {
    uint32_t number = decoder->effects.count;
    if (!map_find(&decoder->word_numbers, word.data, word.size, &number)) {
        assert(number < MAX_WORDS);
        map_put(arena, &decoder->word_numbers, word.data, word.size, number);
        LIST_PUSH(arena, &decoder->effects, sass_modifier_effect(word.data, word.size));
    }
    return number;
}

static void accept_word(Arena *arena, SassDecoder *decoder, DecoderRow *row, Bytes word) {
    UNUSED bool changes_nothing = scan_literal(&word, "(");
    uint32_t number = number_word(arena, decoder, scan_until(&word, ')'));
    UNUSED const SassModifierEffect *effect = &decoder->effects.items[number];
    assert(changes_nothing || effect->is_switch || effect->is_rounding || effect->type ||
           effect->true_orders);
    word_set_add(&row->accepted, number);
}

static void add_row(Arena *arena, SassDecoder *decoder, const SassOpcode *opcode) {
    assert(!opcode->eval || !opcode->eval_warp);
    DecoderRow row = {opcode, sass_shape_read(opcode->operands)};
    Bytes rest = bytes_of_string(opcode->name);
    Bytes name = scan_until(&rest, '.');
    while (rest.size > 0)
        word_set_add(&row.required, number_word(arena, decoder, scan_until(&rest, '.')));
    row.accepted = row.required;
    for (rest = bytes_of_string(opcode->modifiers); rest.size > 0;)
        accept_word(arena, decoder, &row, scan_until(&rest, ' '));

    uint32_t number = decoder->rows.count;
    if (!map_find(&decoder->opcode_numbers, name.data, name.size, &number)) {
        map_put(arena, &decoder->opcode_numbers, name.data, name.size, number);
        LIST_PUSH(arena, &decoder->rows, (DecoderRowList){0});
    }
    LIST_PUSH(arena, &decoder->rows.items[number], row);
}

const SassDecoder *sass_decoder_create(Arena *arena, const SassOpcode *const *families) {
    SassDecoder *decoder = ARENA_NEW(arena, SassDecoder);
    for (; *families; families++)
        for (const SassOpcode *opcode = *families; opcode->name; opcode++)
            add_row(arena, decoder, opcode);
    return decoder;
}

/* From here on, a function that returns a string names the part of the instruction that is not
 * modelled. NULL means success. */
static const char *read_guard(const SassScope *scope, Bytes *text, SassInstruction *instruction) {
    SassOperand guard;
    if (!scan_literal(text, "@"))
        return NULL;
    if (!sass_operand_read(scope, text, &guard) || guard.kind != SASS_PREDICATE ||
        (guard.modifiers & ~SASS_INVERTED))
        return "guard";
    instruction->guard = (uint8_t)guard.index;
    instruction->guard_inverted = guard.modifiers != 0;
    scan_spaces(text);
    return NULL;
}

static const char *read_mnemonic(const SassDecoder *decoder, Statement *statement,
                                 SassInstruction *instruction) {
    Bytes rest = statement->mnemonic;
    Bytes name = scan_until(&rest, '.');
    uint32_t number;
    if (!map_find(&decoder->opcode_numbers, name.data, name.size, &number)) {
        instruction->is_uniform = scan_literal(&name, "U");
        if (!map_find(&decoder->opcode_numbers, name.data, name.size, &number))
            return "opcode";
    }
    statement->rows = &decoder->rows.items[number];
    while (rest.size > 0) {
        Bytes word = scan_until(&rest, '.');
        if (statement->word_count == MAX_MODIFIERS ||
            !map_find(&decoder->word_numbers, word.data, word.size, &number))
            return "modifier";
        statement->words[statement->word_count++] = number;
        word_set_add(&statement->word_set, number);
    }
    return NULL;
}

/* Operands are separated by a comma or, in branches, by a space. A (*note*) may follow. */
static const char *read_operands(const SassScope *scope, Bytes text, SassOperandList *operands) {
    for (scan_spaces(&text); text.size > 0 && !scan_literal(&text, "(*"); scan_spaces(&text)) {
        if (operands->count == SASS_MAX_OPERANDS ||
            !sass_operand_read(scope, &text, &operands->items[operands->count++]))
            return "operand";
        scan_spaces(&text);
        scan_literal(&text, ",");
    }
    return NULL;
}

static bool is_float(SassTypeId type) {
    return sass_types[type].kind == SASS_FLOAT;
}

static bool apply_modifiers(const SassDecoder *decoder, const Statement *statement,
                            const SassOpcode *opcode, SassInstruction *instruction) {
    SassTypeId types[SASS_MAX_TYPES] = {opcode->types[0], opcode->types[1]};
    uint32_t named = 0;
    for (uint32_t i = 0; i < statement->word_count; i++) {
        const SassModifierEffect *effect = &decoder->effects.items[statement->words[i]];
        instruction->has_modifier[effect->modifier] |= effect->is_switch;
        instruction->true_orders |= effect->true_orders;
        if (effect->is_rounding)
            instruction->rounding = effect->rounding;
        if (effect->type && named == SASS_MAX_TYPES)
            return false;
        if (effect->type)
            types[named++] = effect->type;
    }
    if (named == 1 && opcode->types[1] && is_float(types[0]) != is_float(opcode->types[0])) {
        types[1] = types[0];
        types[0] = opcode->types[0];
    }
    for (size_t i = 0; i < SASS_MAX_TYPES; i++) {
        if (i > 0 && !types[i])
            types[i] = types[i - 1];
        instruction->types[i] = &sass_types[types[i]];
    }
    return true;
}

static void keep_operands(Arena *arena, const SassOperandList *operands,
                          SassInstruction *instruction) {
    instruction->operand_count = operands->count;
    instruction->operands =
        arena_copy(arena, operands->items, operands->count * sizeof(SassOperand));
    for (uint8_t i = 0; i < operands->count; i++)
        if (operands->items[i].role == SASS_ROLE_SOURCE)
            instruction->source_positions[operands->items[i].slot] = i;
}

static const char *choose_row(const SassDecoder *decoder, Arena *arena, const Statement *statement,
                              const uint8_t *encoding, SassInstruction *instruction) {
    const char *problem = "modifier";
    SassOperandList matched;
    LIST_EACH(row, statement->rows) {
        if (!word_set_within(&row->required, &statement->word_set) ||
            !word_set_within(&statement->word_set, &row->accepted) ||
            !apply_modifiers(decoder, statement, row->opcode, instruction))
            continue;
        if (sass_shape_match(&row->shape, instruction, encoding, &statement->operands, &matched)) {
            instruction->opcode = row->opcode;
            keep_operands(arena, &matched, instruction);
            return NULL;
        }
        problem = "operand form";
    }
    return problem;
}

static const char *decode_instruction(const SassDecoder *decoder, Arena *arena,
                                      const SassScope *scope, const uint8_t *encoding,
                                      SassInstruction *instruction) {
    Bytes text = instruction->text;
    if (text.size == 0)
        return "encoding, which nvdisasm does not list";
    const char *problem = read_guard(scope, &text, instruction);
    if (problem)
        return problem;
    Statement statement = {.mnemonic = scan_word(&text, ".")};
    problem = read_mnemonic(decoder, &statement, instruction);
    if (!problem)
        problem = read_operands(scope, text, &statement.operands);
    return problem ? problem : choose_row(decoder, arena, &statement, encoding, instruction);
}

SassCode sass_decode(const SassDecoder *decoder, Arena *arena, const SassListing *listing,
                     const ElfFile *elf, uint32_t section) {
    assert(section < listing->sections.count);
    Arena scratch = {0};
    const SassSection *source = &listing->sections.items[section];
    const ElfSection *binary =
        elf_file_section(elf, arena_printf(&scratch, ".text.%s", source->name));
    SassLines lines = sass_section_lines(&scratch, source);
    SassScope scope = {listing, elf, &lines.labels, section};
    SassInstruction *instructions = ARENA_ARRAY(arena, SassInstruction, lines.instructions.count);
    for (uint32_t i = 0; i < lines.instructions.count; i++) {
        SassInstruction *instruction = &instructions[i];
        instruction->text = lines.instructions.items[i];
        instruction->offset = i * SASS_INSTRUCTION_BYTES;
        instruction->guard = SASS_TRUE_PREDICATE;
        bool is_encoded = binary && binary->bytes && i < binary->size / SASS_INSTRUCTION_BYTES;
        const uint8_t *encoding = is_encoded ? binary->bytes + instruction->offset : NULL;
        instruction->problem = decode_instruction(decoder, arena, &scope, encoding, instruction);
    }
    arena_free(&scratch);
    return (SassCode){instructions, lines.instructions.count};
}

SassInstruction sass_decode_text(const SassDecoder *decoder, Arena *arena, const Map *labels,
                                 Bytes text) {
    static const uint8_t encoding[SASS_INSTRUCTION_BYTES];
    static const SassListing no_sections;
    SassInstruction instruction = {.text = text, .guard = SASS_TRUE_PREDICATE};
    instruction.problem = decode_instruction(
        decoder, arena, &(SassScope){&no_sections, NULL, labels}, encoding, &instruction);
    return instruction;
}
