/* shape.h: a shape is the list of operands that a row accepts, such as "out flag? -int -int".
 * Each word names an operand class from the table in shape.c, and a "?" makes it optional.
 * Matching gives each operand its role, its width and, for a decimal, its bits. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_SHAPE_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_SHAPE_H
#include "runners/emulators/sass/decode/instruction.h"

typedef struct SassOperandClass SassOperandClass;

typedef struct SassShape {
    const SassOperandClass *classes[SASS_MAX_OPERANDS];
    bool is_optional[SASS_MAX_OPERANDS];
    uint8_t count;
} SassShape;

typedef struct SassOperandList {
    SassOperand items[SASS_MAX_OPERANDS];
    uint8_t count;
} SassOperandList;

/* `text` comes from the opcode table, so a mistake in it fails an assertion. */
SassShape sass_shape_read(const char *text);
/* False unless the shape accepts all of `written`. `instruction` must have its modifiers already.
 * Only `encoding`, its 16 bytes, has the exact bits of a NaN or of a narrow float. If it is NULL,
 * such an immediate does not match. */
bool sass_shape_match(const SassShape *shape, const SassInstruction *instruction,
                      const uint8_t *encoding, const SassOperandList *written,
                      SassOperandList *matched);

#endif
