#include "campaign/steer/libfuzzer.h"

#include <stdlib.h>

bool libfuzzer_is_available(Error *err) {
    return FAIL(err, "--guided is not available: this lanesmith was built without libFuzzer. "
                     "Install libclang-rt-22-dev and g++, and build it with plain `make`");
}

void libfuzzer_run(UNUSED const StringList *folders, UNUSED uint32_t seed,
                   UNUSED MutateFn *next_mutant, UNUSED void *context) {
    abort();
}
