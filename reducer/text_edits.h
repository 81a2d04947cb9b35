/* text_edits.h: edits of PTX or IR as lines of text, which know next to nothing of either.
 * Most results do not parse. None touches the lines that name the target. */
#ifndef LANESMITH_REDUCER_TEXT_EDITS_H
#define LANESMITH_REDUCER_TEXT_EDITS_H
#include "core/base/list.h"
#include "core/base/text.h"

typedef StringList Lines;

/* Makes the nth change that it knows at line `at`; false if it has no more. */
typedef bool TextEdit(Arena *arena, const Lines *lines, uint32_t at, uint32_t nth, Lines *edited);

/* Removes the function or the braces that start there, or only the braces. */
TextEdit text_drop_braces;
/* Removes the line, and puts one of its operands or a constant for the value that it defines. */
TextEdit text_bypass_value;
/* Removes one word, or one item that follows a comma. */
TextEdit text_drop_word;

Lines lines_of_text(Arena *arena, const char *text);
Lines lines_without(Arena *arena, const Lines *lines, uint32_t first, uint32_t end);

#endif
