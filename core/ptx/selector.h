/* selector.h: the .b1, .h10 and .b7654 on the operands of video instructions.
 * Operand.selector holds one in 16 bits; 0 stands for none. */
#ifndef LANESMITH_PTX_SELECTOR_H
#define LANESMITH_PTX_SELECTOR_H
#include "core/base/text.h"
#include "core/ptx/table.h"

typedef struct PtxSelector {
    unsigned width;   /* of a part: 8 or 16 */
    unsigned count;   /* of digits; 0 for no selector */
    uint8_t parts[4]; /* the digits, rightmost first */
} PtxSelector;

PtxSelector ptx_selector_unpack(uint16_t packed);
/* From a word such as "h10"; 0 if it is no selector. */
uint16_t ptx_selector_parse(const char *word, size_t length);
/* With its dot. */
void ptx_selector_print(uint16_t packed, Text *out);
bool ptx_selector_fits(PtxSelect select, uint16_t packed);

#endif
