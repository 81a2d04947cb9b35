/* gpu_device.h: the functions of a Device on a GPU, for either vendor's Driver.
 * One kernel is in flight at a time, so that an error belongs to it. All buffers lie in one
 * ordinary device allocation, which is written whole before each run, guard zones included. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_GPU_DEVICE_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_GPU_DEVICE_H
#include "runners/hardware/executor/device.h"
#include "runners/hardware/executor/driver.h"

bool gpu_device_list(const Driver *vendor, Arena *arena, GpuList *list, Error *err);
bool gpu_device_start(const Driver *vendor, Arena *arena, const DeviceChoice *choice, Gpu *identity,
                      Error *err);
DeviceImage *gpu_device_load(Bytes bytes, Error *err);
void gpu_device_unload(DeviceImage *image);
bool gpu_device_run(DeviceImage *image, Arena *arena, const DeviceRequest *request,
                    Outcome *outcome, Error *err);
void gpu_device_stop(void);

#define GPU_DEVICE(kind, vendor)                                                                   \
    {                                                                                              \
        .name = (kind), .driver = (vendor), .start = gpu_device_start, .load = gpu_device_load,    \
        .unload = gpu_device_unload, .run = gpu_device_run, .stop = gpu_device_stop                \
    }

#endif
