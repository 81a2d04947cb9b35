/* includes.h: which files a front end read for a source, and whether each is allowed.
 * A source may include what is in its own folder, and in the folders that the preprocessor
 * searches: the compiler's, the system's, and any that the user names with -I. Any other file is
 * outside. */
#ifndef LANESMITH_RUNNERS_COMPILERS_FRONTEND_INCLUDES_H
#define LANESMITH_RUNNERS_COMPILERS_FRONTEND_INCLUDES_H
#include "core/base/list.h"
#include "core/base/text.h"

typedef struct IncludeLog {
    const char *folder;  /* the source's */
    StringList options;  /* the user's */
    StringList searched; /* as the preprocessor lists them */
    const char *rule;    /* for make, as from -MD: the source, and then each file that was read */
    bool lists_missing;  /* the rule also has the headers that were not found, as with -MG */
} IncludeLog;

typedef struct Includes {
    const char *outside; /* the first file from outside; NULL if none */
    StringList own;      /* the real paths of those in the source's and the user's folders */
    uint64_t hash;       /* of the contents of all but the compiler's and the system's */
} Includes;

/* Appends the folders that `messages` open with, as from -v, and returns the messages after them.
 * It finds none if the preprocessor never started. */
const char *includes_take_search_list(Arena *arena, const char *messages, StringList *searched);
Includes includes_review(Arena *arena, const IncludeLog *log);

#endif
