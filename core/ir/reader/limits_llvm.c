/* Refuses values so large that a few lines would cost LLVM, or the reference, gigabytes. */
#include <stdlib.h>
#include <string.h>

#include "core/ir/layout.h"
#include "core/ir/reader/reader.h"

enum {
    MAX_VALUE_ELEMENTS = 1 << 16,
    ELEMENT_BITS = 64,
    MAX_IMPLIED_ELEMENTS = 1 << 20,
    MAX_INITIALISED_BYTES = 1 << 27
};

#define TOO_LARGE "a value has more than the limit of 65,536 elements"
#define TOO_MANY "splats and shuffle masks imply more than the limit of 1,048,576 elements"

bool ir_check_vector_lengths(const Source *source, Error *err) {
    const char *text = source->text.data;
    uint64_t implied = 0;
    for (const char *at = text; *(at += strcspn(at, "<;\""));) {
        if (*at != '<') {
            at += 1 + strcspn(at + 1, *at == ';' ? "\n" : "\"");
            at += *at != '\0';
            continue;
        }
        uint64_t length = strtoull(++at, NULL, 10);
        if (length > MAX_VALUE_ELEMENTS)
            return FAIL_AT(err, source->path, text, at - 1, TOO_LARGE);
        implied += string_starts_with(at + strcspn(at, "<>\n"), "> splat") ? length : 0;
        if (implied > MAX_IMPLIED_ELEMENTS + source->text.size)
            return FAIL_AT(err, source->path, text, at - 1, TOO_MANY);
    }
    return true;
}

/* A wide integer counts by its words. The count stops soon after the limit. */
static uint64_t count_elements(const Type *type) {
    uint64_t count = 0;
    if (type->element)
        count = count_elements(type->element) * type->count;
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        count += count_elements(type->fields[i]);
    if (type->kind == TYPE_BITS)
        count = type->bits / ELEMENT_BITS;
    return MAX_OF(MIN_OF(count, MAX_VALUE_ELEMENTS + 1), 1);
}

bool reader_spell_out(IrReader *reader, uint32_t elements) {
    reader->spelled_elements += elements;
    if (reader->spelled_elements > MAX_IMPLIED_ELEMENTS + 8 * (uint64_t)reader->source_size)
        reader->problem = TOO_MANY;
    return !reader->problem;
}

void reader_limit_variable(IrReader *reader, const Symbol *symbol) {
    if (symbol->initialiser.kind == OPERAND_LIST &&
        ir_store_size(reader->module->arch.family, symbol->type) > MAX_INITIALISED_BYTES)
        reader->problem = "a variable with an initialiser is over the limit of 128 MiB";
}

bool reader_limit_value(IrReader *reader, const Type *type) {
    if (count_elements(type) > MAX_VALUE_ELEMENTS)
        reader->problem = TOO_LARGE;
    return !reader->problem;
}
