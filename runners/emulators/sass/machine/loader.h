/* loader.h: do what a driver does before a launch. The loader maps the module's variables with
 * their initial values, relocates them, and fills the constant banks, which hold the parameters.
 * The variables that the request names become outputs. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_LOADER_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_LOADER_H
#include "runners/emulators/sass/machine/machine.h"

/* Stops the machine if the cubin needs something that is not modelled. */
void sass_load(SassMachine *machine, const SassKernel *kernel);

#endif
