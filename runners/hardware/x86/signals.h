/* signals.h: turns the signals of a running kernel into a fault, a hang, or a run that
 * this machine cannot support. Each of those ends the executor. */
#ifndef LANESMITH_RUNNERS_HARDWARE_X86_SIGNALS_H
#define LANESMITH_RUNNERS_HARDWARE_X86_SIGNALS_H
#include "core/base/error.h"

bool signals_start(Error *err);
/* From entering to leaving, a signal is the kernel's doing. */
void signals_enter_kernel(double cpu_seconds);
/* Ends the run if a signal has cut the kernel short. */
void signals_check(void);
void signals_leave_kernel(void);

#endif
