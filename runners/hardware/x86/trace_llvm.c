#include "runners/hardware/x86/trace.h"

#include <string.h>
#include <sys/mman.h>

#include "core/base/map.h"
#include "core/numeric/integer.h"
#include "runners/hardware/x86/instruction.h"
#include "runners/hardware/x86/loader.h"
#include "runners/hardware/x86/pages.h"

enum { SINGLE_STEP_FLAG = 1 << 8, PAGE_FAULT_WAS_WRITE = 1 << 1 };

typedef struct Watched {
    uint8_t *pages;
    size_t size;
    uint32_t buffer;
    bool is_open;
} Watched;

typedef struct PageFault {
    gregset_t registers;
    uintptr_t address;
    uint32_t thread, buffer;
} PageFault;

typedef struct Tracer {
    LIST(Watched) watched;
    uint32_t thread, thread_start; /* its first fault */
    uint32_t fault_count, faults_seen;
    bool is_stepping;
} Tracer;

static Tracer tracer;
static PageFault faults[TRACE_MAX_ACCESSES];

static void set_open(Watched *watched, bool is_open) {
    if (watched->is_open != is_open)
        mprotect(watched->pages, watched->size, is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
    watched->is_open = is_open;
}

static void set_all_open(bool is_open) {
    LIST_EACH(watched, &tracer.watched) {
        set_open(watched, is_open);
    }
}

void trace_begin(Arena *arena, const DeviceRequest *request, const Buffer *buffers) {
    tracer = (Tracer){0};
    for (uint32_t i = 0; i < request->launch.args.count; i++) {
        WatchedRange range = request->watched[i];
        if (range.start >= range.end || range.end > buffers[i].size)
            continue;
        uint8_t *first = buffers[i].bytes + range.start;
        size_t lead = (uintptr_t)first % PAGE_BYTES;
        size_t size = align_up(lead + (range.end - range.start), PAGE_BYTES);
        LIST_PUSH(arena, &tracer.watched, (Watched){first - lead, size, i, .is_open = true});
    }
    set_all_open(false);
}

void trace_enter_thread(uint32_t thread) {
    tracer.thread = thread;
    tracer.thread_start = tracer.fault_count;
}

/* Part of a thread's accesses could mislead, so all of them go. */
static void give_up(void) {
    set_all_open(true);
    tracer.watched.count = 0;
    tracer.fault_count = tracer.thread_start;
}

bool trace_handle_fault(uintptr_t address, greg_t *registers) {
    LIST_EACH(watched, &tracer.watched) {
        if (watched->is_open || address - (uintptr_t)watched->pages >= watched->size)
            continue;
        if (tracer.fault_count == TRACE_MAX_ACCESSES) {
            give_up();
            return true;
        }
        PageFault *fault = &faults[tracer.fault_count++];
        *fault = (PageFault){.address = address, tracer.thread, watched->buffer};
        memcpy(fault->registers, registers, sizeof fault->registers);
        set_open(watched, true);
        registers[REG_EFL] |= SINGLE_STEP_FLAG;
        tracer.is_stepping = true;
        return true;
    }
    return false;
}

bool trace_handle_step(greg_t *registers) {
    if (!tracer.is_stepping)
        return false;
    tracer.is_stepping = false;
    registers[REG_EFL] &= ~(greg_t)SINGLE_STEP_FLAG;
    set_all_open(false);
    return true;
}

bool trace_has_advanced(void) {
    bool has_advanced = tracer.faults_seen != tracer.fault_count;
    tracer.faults_seen = tracer.fault_count;
    return has_advanced;
}

static void log_fault(Arena *arena, const PageFault *fault, const X86Instruction *instruction,
                      const Buffer *buffer, AccessLog *log) {
    uintptr_t address = instruction_operand_address(instruction, fault->registers);
    uintptr_t offset = address - (uintptr_t)buffer->bytes;
    /* If the fault lies outside the operand, the instruction was not understood. */
    if (fault->address - address >= instruction->size || offset >= buffer->size)
        return;
    uint32_t where = loader_code_offset((uintptr_t)fault->registers[REG_RIP]);
    LoggedAccess logged = {{ACCESS_LOAD, ORDER_PLAIN, SCOPE_SYSTEM, instruction->size, where},
                           fault->thread,
                           fault->buffer,
                           (uint32_t)offset};
    if (instruction->is_locked) {
        logged.access.kind = instruction->is_compare_swap ? ACCESS_COMPARE_SWAP : ACCESS_UPDATE;
        logged.access.ordering = ORDER_RELAXED;
    } else if (instruction->reads_and_writes) {
        LIST_PUSH(arena, log, logged);
        logged.access.kind = ACCESS_STORE;
    } else if (fault->registers[REG_ERR] & PAGE_FAULT_WAS_WRITE) {
        logged.access.kind = ACCESS_STORE;
    }
    LIST_PUSH(arena, log, logged);
}

AccessLog trace_end(Arena *arena, const Buffer *buffers) {
    set_all_open(true);
    AccessLog log = {0};
    LIST(X86Instruction) decoded = {0};
    Map by_address = {0};
    for (const PageFault *fault = faults; fault < faults + tracer.fault_count; fault++) {
        const greg_t *address = &fault->registers[REG_RIP];
        uint32_t index = decoded.count;
        if (!index || !map_find(&by_address, (const char *)address, sizeof *address, &index)) {
            LIST_PUSH(arena, &decoded, instruction_decode((uintptr_t)*address));
            map_put(arena, &by_address, (const char *)address, sizeof *address, index);
        }
        log_fault(arena, fault, &decoded.items[index], &buffers[fault->buffer], &log);
    }
    tracer = (Tracer){0};
    return log;
}
