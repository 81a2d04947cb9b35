/* layout.h: tokens as text. Within a statement, they have the spaces that their author gave them.
 */
#ifndef LANESMITH_REDUCER_CXX_LAYOUT_H
#define LANESMITH_REDUCER_CXX_LAYOUT_H
#include "reducer/cxx/tokens.h"

/* One statement to a line, indented by its depth. */
void layout_print(const CxxTokens *tokens, Text *out);
/* On one line, but for its directives. */
const char *layout_span(Arena *arena, const CxxTokens *tokens, Span span);

#endif
