/* tracing.h: the SASS emulator's part in a machine trace. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_TRACING_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_TRACING_H
#include "runners/emulators/sass/machine/machine.h"

/* sass_execute, for a request that has a trace. */
void sass_execute_traced(SassMachine *machine, uint32_t lanes);

#endif
