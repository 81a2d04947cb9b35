/* shared.h: one executor for a GPU, which many processes use in turn.
 * Each session that names its socket in RunnerConfig.shared_executor keeps an image of
 * its own there. One kernel is in flight at a time, so a fault is blamed on no other. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_SHARED_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_SHARED_H
#include "core/program/arch.h"

typedef struct SharedExecutor SharedExecutor;

/* `gpu` is a Gpu.index. Fails if that GPU cannot be used. */
SharedExecutor *shared_executor_start(ArchFamily family, uint32_t gpu, Error *err);
/* In a private folder, which goes when the executor is stopped or this process dies. */
const char *shared_executor_socket(const SharedExecutor *executor);
/* Call this only in the process that started it. */
void shared_executor_stop(SharedExecutor *executor);

#endif
