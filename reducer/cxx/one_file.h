/* one_file.h: a user's source as one file that needs none of their headers or -D options. */
#ifndef LANESMITH_REDUCER_CXX_ONE_FILE_H
#define LANESMITH_REDUCER_CXX_ONE_FILE_H
#include "reducer/cxx/tokens.h"
#include "runners/compilers/frontend/frontend.h"

/* A source with the headers that its front ends have read in it, and if `folds_options` its -D
 * options too. It is laid out anew, without comments; or it is `source`, if there are none. */
CxxSource *one_file_source(Arena *arena, CxxSource *source, bool folds_options);

/* Puts each of `headers` in the place of the #include lines that name it, and reads no other file.
 * `path` is the source's, and the headers' paths are real ones. */
CxxTokens one_file_inline_headers(Arena *arena, const char *path, const char *text,
                                  const StringList *headers);
/* Appends a directive for each -D and -U. Returns the options but for those and -I. */
StringList one_file_fold_options(Arena *arena, const StringList *options, Text *directives);
/* Appends an #undef for each macro that the tokens define. */
void one_file_undefine_macros(const CxxTokens *tokens, Text *out);

#endif
