/* execute.h: execute one instruction for a group of lanes.
 * The sources and conditions are read into machine->lanes, the row's eval function runs, and then
 * the result and flags are written. So an instruction may name one register as source and result.
 */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_EXECUTE_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_EXECUTE_H
#include "runners/emulators/sass/machine/machine.h"

/* Executes machine->instruction in those of `lanes` of machine->warp that pass its guard. */
void sass_execute(SassMachine *machine, uint32_t lanes);

#endif
