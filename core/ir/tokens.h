/* tokens.h: just enough of IR's syntax to edit text that the linked LLVM cannot parse. */
#ifndef LANESMITH_CORE_IR_TOKENS_H
#define LANESMITH_CORE_IR_TOKENS_H
#include <stdbool.h>

/* A word is a keyword, a number, or a name with its sigil. Gives `at` if none starts there. */
const char *ir_word_end(const char *at);
bool ir_is_word(const char *at, const char *word);
/* A token is a word, a string, a comment or else one character. `at` is not the text's end. */
const char *ir_token_end(const char *at);
const char *ir_skip_blanks(const char *at);

#endif
