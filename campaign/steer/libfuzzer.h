/* libfuzzer.h: libFuzzer, used only to keep a corpus and to choose which entries to mutate.
 * It never compiles or mutates anything itself. It takes over the process that runs it. */
#ifndef LANESMITH_CAMPAIGN_STEER_LIBFUZZER_H
#define LANESMITH_CAMPAIGN_STEER_LIBFUZZER_H
#include "campaign/steer/corpus.h"

/* Is given the entries that libFuzzer chose, and returns any new entry, or none. `mate` is empty
 * unless libFuzzer asks for a crossover. It ends the process when it has no more to do. */
typedef Bytes MutateFn(void *context, Bytes parent, Bytes mate);

/* False, saying why, in a build without libFuzzer. */
bool libfuzzer_is_available(Error *err);
/* Reads the corpus from all the folders, and adds to the first each entry that sets a new counter.
 */
_Noreturn void libfuzzer_run(const StringList *folders, uint32_t seed, MutateFn *next_mutant,
                             void *context);

#endif
