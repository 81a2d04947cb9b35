/* shape.h: the operands that a row accepts. Fitting a shape gives each operand its
 * role, its width and, for a decimal, its bits. */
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

/* `text` is a row's, so a mistake in it is a failed assertion. */
SassShape sass_shape_read(const char *text);
/* `instruction` has its modifiers already. `encoding` is its 16 bytes, which alone
 * hold the bits of a NaN or of a narrow float; with NULL, neither fits. */
bool sass_shape_fit(const SassShape *shape, const SassInstruction *instruction,
                    const uint8_t *encoding, const SassOperandList *written,
                    SassOperandList *fitted);

#endif
