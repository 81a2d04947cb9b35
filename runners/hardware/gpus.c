#include "runners/hardware/gpus.h"

#include "runners/hardware/executor/child.h"
#include "runners/hardware/executor/payload.h"

static bool ask_executor(Arena *arena, const Device *device, GpuList *list, Error *err) {
    if (!device->driver)
        return FAIL(err, "%s code runs on the CPU", device->name);
    Child child = {0};
    if (!child_start(&child, device, CHILD_EXECUTOR, err))
        return false;
    Message reply = child_ask(&child, arena, &(Message){MESSAGE_LIST}, 0);
    child_stop(&child);
    list->is_absent = reply.kind == MESSAGE_NO_GPU;
    return message_succeeded(&reply, err) && payload_to_gpus(arena, reply.payload, list, err);
}

const GpuList *gpus_find(ArchFamily family) {
    static Arena arena;
    static GpuList lists[ARCH_X86 + 1];
    GpuList *list = &lists[family];
    Error err;
    if (!list->gpus.count && !list->problem &&
        !ask_executor(&arena, device_for(family), list, &err))
        *list = (GpuList){.problem = arena_string(&arena, err.message), list->is_absent};
    return list;
}
