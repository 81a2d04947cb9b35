/* gpus.h: the GPUs that this process may use.
 * A short-lived executor asks the driver, so the caller can still fork afterwards. */
#ifndef LANESMITH_RUNNERS_HARDWARE_GPUS_H
#define LANESMITH_RUNNERS_HARDWARE_GPUS_H
#include "runners/gpu.h"

/* Asks once per family, and keeps the answer for the life of the process. */
const GpuList *gpus_find(ArchFamily family);

#endif
