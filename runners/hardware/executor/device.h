/* device.h: a device is the part of a hardware runner that lives inside the executor: it loads
 * images and launches kernels. An executor serves one device, so a device keeps its state in static
 * variables. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_DEVICE_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_DEVICE_H
#include "core/exec/outcome.h"
#include "core/program/launch.h"
#include "runners/gpu.h"

enum { EXECUTOR_SOCKET = 3 };

typedef struct DeviceChoice {
    Arch arch; /* of the code; a GPU ignores it */
    uint32_t gpu;
} DeviceChoice;

/* The bytes of a buffer from `start` up to `end`. */
typedef struct WatchedRange {
    uint32_t start, end;
} WatchedRange;

/* A RunRequest as it reaches the executor. */
typedef struct DeviceRequest {
    const char *kernel;
    Launch launch;
    double timeout_seconds;
    WatchedRange *watched; /* by argument: where accesses are to be logged */
    OutputVariableList variables;
    uint32_t call_depth;
    uint64_t alloca_bytes;
} DeviceRequest;

typedef struct DeviceImage DeviceImage; /* each device casts this to its own type */

typedef struct Driver Driver;

typedef struct Device {
    const char *name;     /* the KIND in `lanesmith worker KIND` */
    const Driver *driver; /* NULL for the CPU */
    /* Called once, before any of those below. */
    bool (*start)(const Driver *driver, Arena *arena, const DeviceChoice *choice, Gpu *identity,
                  Error *err);
    /* Keeps its own copy. */
    DeviceImage *(*load)(Bytes image, Error *err);
    void (*unload)(DeviceImage *image);
    bool (*run)(DeviceImage *image, Arena *arena, const DeviceRequest *request, Outcome *outcome,
                Error *err);
    /* After the last image is unloaded. May be NULL. */
    void (*stop)(void);
} Device;

/* The folders above define these. */
extern const Device cuda_device, hip_device, x86_device;

const Device *device_for(ArchFamily family);

/* These answer the current request and end an executor that can no longer be trusted:
 * the first because of what the kernel did, the second because of the machine.
 * Neither allocates, so a signal handler may call them. */
_Noreturn PRINTF_LIKE(2, 3) void device_end_run(RunStatus status, const char *format, ...);
_Noreturn void device_abandon(const Error *err);
/* Names something other than the compiler that could make the kernel fail. Until it is set back
 * to NULL, device_end_run reports RUN_UNSUPPORTED, with the caveat added to the detail. */
void device_set_caveat(const char *caveat);

/* Guard zones: the bytes round a buffer hold a pattern, and a write there ends the run. */
enum { BUFFER_ALIGNMENT = 256 };
void device_place_buffer(const Arg *arg, uint8_t *bytes, size_t before, size_t after);
void device_check_guards(const Launch *launch, uint32_t index, const uint8_t *bytes, size_t before,
                         size_t after);

#endif
