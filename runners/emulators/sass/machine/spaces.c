#include "runners/emulators/sass/machine/spaces.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "runners/emulators/common/trace.h"

enum {
    WINDOW_BYTES = 1 << 24, /* shared and local addresses have 24 bits */
    BANK_BYTES = 1 << 16,
    MAX_STACK_BYTES = 512 << 10,
    MAX_BLOCK_STACK_BYTES = 64 << 20,
    JUNK_CHUNK = 128,
    STACK_POINTER = 1, /* R1 */
};

/* Keeps the junk of each space apart from that of the registers. */
typedef enum JunkSource { JUNK_SHARED = 1, JUNK_STACK, JUNK_CONSTANT } JunkSource;

static void fill_with_junk(const SassMachine *machine, JunkSource source, uint64_t place,
                           void *bytes, size_t size) {
    Random random = random_seeded(sass_junk(machine, (uint64_t)source << 56 | place));
    junk_fill(&random, bytes, size);
}

SassSpace sass_space_of(uint64_t generic_address) {
    if (generic_address - SASS_SHARED_WINDOW < WINDOW_BYTES)
        return SASS_SHARED;
    return generic_address - SASS_LOCAL_WINDOW < WINDOW_BYTES ? SASS_LOCAL : SASS_GLOBAL;
}

static SassSpace resolved_space(const SassAccess *access) {
    return access->space ? access->space : sass_space_of(access->address);
}

static void fill_shared(void *machine, uint32_t offset, void *bytes, size_t size) {
    fill_with_junk(machine, JUNK_SHARED, offset, bytes, size);
}

JunkMemory sass_shared_memory(SassMachine *machine, uint8_t *bytes, uint32_t size) {
    assert(size % JUNK_CHUNK == 0);
    return (JunkMemory){bytes, size, JUNK_CHUNK, fill_shared, machine};
}

static uint8_t *locate_shared(SassMachine *machine, uint32_t offset, uint32_t size) {
    SassBlock *block = &machine->block;
    if (offset < SASS_GROUP_SCRATCH ||
        offset + size > SASS_GROUP_SCRATCH + SASS_GROUP_SCRATCH_BYTES)
        return junk_memory_access(&block->shared, offset, size, false);
    if (!block->group_scratch) {
        block->group_scratch = arena_alloc(&block->arena, SASS_GROUP_SCRATCH_BYTES, 1);
        fill_shared(machine, SASS_GROUP_SCRATCH, block->group_scratch, SASS_GROUP_SCRATCH_BYTES);
    }
    return block->group_scratch + (offset - SASS_GROUP_SCRATCH);
}

static bool grow_stack(SassMachine *machine, uint32_t lane, uint32_t depth) {
    SassStack *stack = &machine->warp->stacks[lane];
    uint32_t size = MAX_OF((uint32_t)align_up(depth, JUNK_CHUNK), 2 * stack->size);
    machine->block.stack_bytes += size;
    if (machine->block.stack_bytes > MAX_BLOCK_STACK_BYTES) {
        sass_stop(machine, RUN_UNSUPPORTED,
                  "the emulator has %d MiB of local memory for a block; use a smaller --block or "
                  "--runner gpu",
                  MAX_BLOCK_STACK_BYTES >> 20);
        return false;
    }
    uint8_t *bytes = arena_alloc(&machine->block.arena, size, 1);
    uint64_t thread = machine->warp->first_thread + lane;
    fill_with_junk(machine, JUNK_STACK, thread << 32 | size, bytes, size - stack->size);
    if (stack->bytes)
        memcpy(bytes + size - stack->size, stack->bytes, stack->size);
    *stack = (SassStack){bytes, size};
    return true;
}

static uint8_t *locate_local(SassMachine *machine, uint32_t lane, uint32_t offset, uint32_t size) {
    const SassStack *stack = &machine->warp->stacks[lane];
    uint32_t depth = SASS_STACK_TOP - offset;
    if (offset + size > SASS_STACK_TOP)
        return NULL;
    if (depth > MAX_STACK_BYTES) {
        /* Below the stack pointer it is a stray address, and not a deep stack. */
        if (offset >= sass_read_register(machine, STACK_POINTER, 0)[lane])
            sass_stop(machine, RUN_UNSUPPORTED,
                      "a thread has %d KiB of stack at most; use less recursion or local memory",
                      MAX_STACK_BYTES >> 10);
        return NULL;
    }
    if (depth > stack->size && !grow_stack(machine, lane, depth))
        return NULL;
    return stack->bytes + stack->size - depth;
}

uint32_t sass_thread_in_grid(const SassMachine *machine, uint32_t lane) {
    return machine->block.number * dim3_volume(machine->request->launch->block) +
           machine->warp->first_thread + lane;
}

static uint8_t *locate_global(SassMachine *machine, uint32_t lane, const SassAccess *access) {
    bool is_atomic = access->kind == ACCESS_UPDATE || access->kind == ACCESS_COMPARE_SWAP;
    Access logged = {access->kind, is_atomic ? ORDER_RELAXED : ORDER_PLAIN, SCOPE_SYSTEM,
                     access->size - access->skipped_bytes, machine->instruction->offset};
    return device_memory_access(machine->memory, access->address, &logged,
                                sass_thread_in_grid(machine, lane));
}

/* A stack moves as it grows, so its bytes get places above all addresses of the host. */
static void trace_bytes(const SassMachine *machine, uint32_t lane, const SassAccess *access,
                        const uint8_t *bytes) {
    uint64_t stack = UINT64_C(1) << 63 | (uint64_t)sass_thread_in_grid(machine, lane) << 32;
    uint64_t place = resolved_space(access) == SASS_LOCAL ? stack | access->address % WINDOW_BYTES
                                                          : (uintptr_t)bytes;
    trace_access(machine->request->trace, (TraceAccess){place, access->size, lane, access->kind});
}

uint8_t *sass_access(SassMachine *machine, uint32_t lane, const SassAccess *access) {
    static const char *const space_names[] = {
        [SASS_GLOBAL] = "global", [SASS_SHARED] = "shared", [SASS_LOCAL] = "local"};
    SassSpace space = resolved_space(access);
    uint32_t offset = (uint32_t)(access->address % WINDOW_BYTES);
    bool is_aligned = (access->address & (access->size - 1)) == 0;
    uint8_t *bytes = NULL;
    if (is_aligned && space == SASS_GLOBAL)
        bytes = locate_global(machine, lane, access);
    else if (is_aligned && space == SASS_SHARED)
        bytes = locate_shared(machine, offset, access->size);
    else if (is_aligned)
        bytes = locate_local(machine, lane, offset, access->size);
    if (!bytes)
        sass_stop(machine, RUN_FAULT, "%s %s address 0x%" PRIx64 " in thread %u",
                  is_aligned ? "bad" : "misaligned", space_names[space],
                  space == SASS_GLOBAL ? access->address : offset,
                  sass_thread_in_grid(machine, lane));
    else if (machine->request->trace)
        trace_bytes(machine, lane, access, bytes);
    return bytes;
}

void sass_note_poll(SassMachine *machine, const SassAccess *access, const uint8_t *memory) {
    machine->quantum.has_polled = true;
    Bytes value = {(const char *)memory, access->size - access->skipped_bytes};
    spin_read(&machine->warp->spin, access->kind, access->address, value,
              resolved_space(access) == SASS_GLOBAL);
}

void sass_write_memory(SassMachine *machine, const SassAccess *access, uint8_t *memory,
                       const void *bytes) {
    if (memcmp(memory, bytes, access->size) == 0)
        return;
    memcpy(memory, bytes, access->size);
    machine->memory_changes++;
    machine->quantum.has_changed_memory |= resolved_space(access) != SASS_LOCAL;
}

/* A wide load may take in a neighbour of the word that it is after, so one known word is enough. */
static bool is_unknown_driver_constant(const SassMachine *machine, uint32_t offset, uint32_t size) {
    for (uint32_t at = offset; at < offset + size; at += 4)
        if (at >= machine->driver_bytes || machine->is_driver_word_known[at / 4])
            return false;
    return true;
}

void sass_read_constant(SassMachine *machine, const SassOperand *operand, uint32_t lane, void *out,
                        uint32_t size) {
    const SassBank *bank = &machine->banks[operand->bank];
    uint32_t offset = (uint32_t)(sass_operand_address(machine, operand, lane) % BANK_BYTES);
    if (offset & (size - 1))
        sass_stop(machine, RUN_FAULT, "misaligned constant address 0x%x in thread %u", offset,
                  sass_thread_in_grid(machine, lane));
    else if (!bank->bytes)
        sass_stop(machine, RUN_UNSUPPORTED, "constant bank %u is not in the cubin", operand->bank);
    else if (operand->bank == 0 && is_unknown_driver_constant(machine, offset, size))
        sass_stop(machine, RUN_UNSUPPORTED, "unknown driver constant 0x%x", offset);
    if (offset + size > bank->size)
        fill_with_junk(machine, JUNK_CONSTANT, offset, out, size);
    if (bank->bytes && offset < bank->size)
        memcpy(out, bank->bytes + offset, MIN_OF(size, bank->size - offset));
}

uint64_t sass_segment_address(const SassMachine *machine, uint32_t section) {
    LIST_EACH(segment, &machine->segments)
        if (segment->section == section)
            return segment->address;
    return 0;
}
