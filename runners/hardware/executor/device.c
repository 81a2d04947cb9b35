#include "runners/hardware/executor/device.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runners/hardware/executor/message.h"

enum { GUARD_PATTERN = 0xa7, MAX_DETAIL_BYTES = 512 };

static const char *volatile run_caveat;

const Device *device_for(ArchFamily family) {
    static const Device *const devices[] = {
        [ARCH_NVIDIA] = &cuda_device, [ARCH_AMD] = &hip_device, [ARCH_X86] = &x86_device};
    return devices[family];
}

/* Skips exit handlers: a driver's would wait for the kernel that hangs. */
static _Noreturn void reply_and_exit(MessageKind kind, Bytes payload) {
    Error ignored;
    message_send(EXECUTOR_SOCKET, &(Message){kind, .payload = payload}, HUGE_VAL, &ignored);
    _exit(EXIT_FAILURE);
}

void device_set_caveat(const char *caveat) {
    run_caveat = caveat;
}

void device_end_run(RunStatus status, const char *format, ...) {
    char payload[MAX_DETAIL_BYTES], *detail = payload + sizeof status;
    status = run_caveat ? RUN_UNSUPPORTED : status;
    memcpy(payload, &status, sizeof status);
    va_list args;
    va_start(args, format);
    vsnprintf(detail, sizeof payload - sizeof status, format, args);
    va_end(args);
    char *end = detail + strlen(detail);
    if (run_caveat)
        snprintf(end, (size_t)(payload + sizeof payload - end), ", but %s", run_caveat);
    reply_and_exit(MESSAGE_RUN_ENDED, (Bytes){payload, sizeof status + strlen(detail)});
}

void device_abandon(const Error *err) {
    reply_and_exit(MESSAGE_ABANDONED, bytes_of_string(err->message));
}

void device_place_buffer(const Arg *arg, uint8_t *bytes, size_t before, size_t after) {
    assert(arg->kind == ARG_BUFFER);
    size_t size = arg_buffer_bytes(arg);
    memset(bytes - before, GUARD_PATTERN, before);
    memcpy(bytes, arg->bytes, size);
    memset(bytes + size, GUARD_PATTERN, after);
}

static void check_zone(uint32_t index, const uint8_t *buffer, const uint8_t *zone, size_t size) {
    if (!size || (zone[0] == GUARD_PATTERN && memcmp(zone, zone + 1, size - 1) == 0))
        return;
    while (*zone == GUARD_PATTERN)
        zone++;
    device_end_run(RUN_FAULT, "wrote outside argument %u, at offset %td", index, zone - buffer);
}

void device_check_guards(const Launch *launch, uint32_t index, const uint8_t *bytes, size_t before,
                         size_t after) {
    check_zone(index, bytes, bytes - before, before);
    check_zone(index, bytes, bytes + arg_buffer_bytes(&launch->args.items[index]), after);
}
