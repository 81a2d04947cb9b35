#include "runners/hardware/executor/device.h"

static bool start(UNUSED const Driver *driver, UNUSED Arena *arena,
                  UNUSED const DeviceChoice *choice, UNUSED Gpu *identity, Error *err) {
    return FAIL(err, "running x86 code needs lanesmith built with LLVM");
}

const Device x86_device = {.name = "x86", .start = start};
