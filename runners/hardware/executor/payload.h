/* payload.h: requests, outcomes and GPUs as the payloads of messages.
 * What is decoded lives in the arena, and may point into the payload. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_PAYLOAD_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_PAYLOAD_H
#include "runners/hardware/executor/device.h"
#include "runners/runner.h"

Bytes payload_of_request(Arena *arena, const RunRequest *request);
bool payload_to_request(Arena *arena, Bytes payload, DeviceRequest *request, Error *err);
/* Reads only the time limit of an encoded request. */
double payload_timeout_seconds(Bytes request);

Bytes payload_of_outcome(Arena *arena, const Outcome *outcome);
/* Fails unless the buffers and the log fit `request`. */
bool payload_to_outcome(Arena *arena, Bytes payload, const RunRequest *request, Outcome *outcome,
                        Error *err);

Bytes payload_of_gpus(Arena *arena, const Gpu *gpus, uint32_t count);
/* Fails unless there is at least one. */
bool payload_to_gpus(Arena *arena, Bytes payload, GpuList *list, Error *err);

#endif
