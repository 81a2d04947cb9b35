/* loader.h: what a driver does before a launch. It maps the module's variables afresh,
 * relocates them, and fills the constant banks, parameters included. Those variables that
 * the request names become outputs. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_LOADER_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_LOADER_H
#include "runners/emulators/sass/machine/machine.h"

/* Stops the machine if the cubin needs something that is not modelled. */
void sass_load(SassMachine *machine, const SassKernel *kernel);

#endif
