/* libfuzzer.h: libFuzzer, as the keeper of a corpus and the chooser of parents.
 * It never compiles or mutates anything itself. It owns the process that runs it. */
#ifndef LANESMITH_CAMPAIGN_STEER_LIBFUZZER_H
#define LANESMITH_CAMPAIGN_STEER_LIBFUZZER_H
#include "campaign/steer/corpus.h"

/* Takes the entries that were chosen, and gives any that is ready, or none. `mate` is empty unless
 * a crossover is asked for. It ends the process when it has no more to do. */
typedef Bytes Breeder(void *context, Bytes parent, Bytes mate);

/* False, saying why, in a build without libFuzzer. */
bool driver_is_available(Error *err);
/* Reads the corpus from all the folders, and adds to the first each entry that has a new feature.
 */
_Noreturn void driver_run(const StringList *folders, uint32_t seed, Breeder *breed, void *context);

#endif
