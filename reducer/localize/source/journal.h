/* journal.h: the trials so far, one JSON line each, so that no mutant is built twice.
 * A kill loses only the trial in hand. One process at a time may use a folder. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_JOURNAL_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_JOURNAL_H
#include <stdio.h>

#include "core/base/error.h"
#include "core/base/list.h"
#include "core/base/map.h"
#include "reducer/localize/source/trial.h"

/* Zeroed before use. */
typedef struct Journal {
    Arena *arena;
    const char *folder, *path;
    FILE *lock, *stream;
    Map by_key;
    LIST(MutantTrial) trials;
} Journal;

/* Close the journal even on failure. */
bool journal_lock(Arena *arena, const char *folder, Journal *journal, Error *err);
/* Each `setting`, a hash of the sources, the build and the tests, has a file of its own. */
bool journal_read(Journal *journal, uint64_t setting, Error *err);
void journal_close(Journal *journal);

/* NULL if it has not been tried. */
const MutantTrial *journal_find(const Journal *journal, uint64_t key);
/* `what` is for people who read the file. */
bool journal_add(Journal *journal, uint64_t key, const char *what, const MutantTrial *trial,
                 Error *err);

#endif
