#include "runners/emulators/amdgpu/machine/address.h"

#include <inttypes.h>

#include "runners/emulators/common/trace.h"

/* Hardware interleaves the lanes' scratch by words. Here each lane has an array of its own. */
enum { SCRATCH_ROW_BYTES = WAVE_LANES * 4, DESCRIPTOR_BASE_BITS = 48 };

static GcnLocation through_apertures(uint64_t address) {
    uint32_t offset = (uint32_t)address;
    if (address - offset == SHARED_APERTURE)
        return (GcnLocation){SPACE_SHARED, offset};
    if (address - offset == PRIVATE_APERTURE)
        return (GcnLocation){SPACE_LOCAL, offset};
    return (GcnLocation){SPACE_GLOBAL, address};
}

typedef struct BufferResource {
    uint64_t base;
    uint32_t stride, records;
    bool is_linear; /* it neither swizzles nor adds the lane's number */
} BufferResource;

static BufferResource read_resource(GcnWave *wave, const GcnOperand *operand) {
    enum { STRIDE_BITS = 14, SWIZZLE_BIT = 63, ADD_THREAD_ID = 1 << 23 };
    uint64_t low = gcn_read(wave, operand, 0);
    return (BufferResource){low & low_mask(DESCRIPTOR_BASE_BITS),
                            (uint32_t)bit_field(low, DESCRIPTOR_BASE_BITS, STRIDE_BITS),
                            gcn_read_word(wave, operand, 2, 0),
                            !(low >> SWIZZLE_BIT) &&
                                !(gcn_read_word(wave, operand, 3, 0) & ADD_THREAD_ID)};
}

/* How many of the bytes from `offset` on a raw buffer lets through: whole dwords, or all. */
static uint32_t bytes_in_range(GcnWave *wave, uint32_t records, uint32_t offset,
                               uint32_t scalar_offset, uint32_t size) {
    int64_t room = (int64_t)records - offset, strict_room = room - scalar_offset;
    if (strict_room >= size)
        return size;
    uint64_t ending_within = (uint64_t)MAX_OF(strict_room, 0) / WORD_BYTES * WORD_BYTES;
    uint64_t starting_within = align_up((uint64_t)MAX_OF(room, 0), WORD_BYTES);
    return (uint32_t)gcn_either(wave, GCN_ASSUMPTION_RANGE_CHECKS_START, ending_within,
                                MIN_OF(starting_within, size));
}

/* For scratch, the resource and the scalar offset count bytes for the whole wavefront. */
static void locate_in_buffer(GcnWave *wave, const GcnInstruction *instruction, uint32_t size,
                             GcnLocation locations[WAVE_LANES]) {
    const GcnOperand *last = &instruction->sources[instruction->source_count - 1];
    BufferResource resource = read_resource(wave, last - 1);
    uint32_t scalar_offset = (uint32_t)gcn_read(wave, last, 0);
    bool is_scratch = resource.base == wave->scratch_address;
    if (is_scratch && scalar_offset % SCRATCH_ROW_BYTES)
        gcn_stop(wave, RUN_FAULT, "scratch offset 0x%" PRIx32 " reaches into other lanes' scratch",
                 scalar_offset);
    else if (!is_scratch && !resource.is_linear && gcn_exec(wave))
        gcn_stop(wave, RUN_UNSUPPORTED, "a swizzled buffer other than the one for scratch");
    EACH_LANE(lane, gcn_exec(wave)) {
        const GcnOperand *address = &instruction->sources[0];
        uint64_t index = instruction->has_index ? gcn_read_word(wave, address, 0, lane) : 0;
        uint32_t offset = (uint32_t)instruction->offsets[0];
        if (instruction->has_offset)
            offset += gcn_read_word(wave, address, instruction->has_index, lane);
        if (is_scratch) {
            locations[lane] = (GcnLocation){SPACE_LOCAL, scalar_offset / WAVE_LANES + offset};
            continue;
        }
        uint32_t kept = index < resource.records ? size : 0;
        if (!instruction->has_index || !resource.stride)
            kept = bytes_in_range(wave, resource.records, offset, scalar_offset, size);
        locations[lane] = (GcnLocation){
            SPACE_GLOBAL, resource.base + index * resource.stride + offset + scalar_offset,
            size - kept};
    }
}

bool gcn_locate(GcnWave *wave, const GcnInstruction *instruction, GcnAddressing addressing,
                int64_t offset, uint32_t size, GcnLocation locations[WAVE_LANES]) {
    if (addressing == GCN_ADDRESSING_BUFFER) {
        locate_in_buffer(wave, instruction, size, locations);
        return wave->state == WAVE_RUNNING;
    }
    uint64_t base = 0;
    if (addressing == GCN_ADDRESSING_GLOBAL || addressing == GCN_ADDRESSING_SCRATCH)
        base = gcn_read(wave, &instruction->sources[instruction->source_count - 1], 0);
    EACH_LANE(lane, gcn_exec(wave)) {
        uint64_t address = base + gcn_read(wave, &instruction->sources[0], lane) + (uint64_t)offset;
        if (addressing == GCN_ADDRESSING_GLOBAL)
            locations[lane] = (GcnLocation){SPACE_GLOBAL, address};
        else if (addressing == GCN_ADDRESSING_FLAT)
            locations[lane] = through_apertures(address);
        else
            locations[lane] =
                (GcnLocation){addressing == GCN_ADDRESSING_SHARED ? SPACE_SHARED : SPACE_LOCAL,
                              (uint32_t)address};
        if (locations[lane].space == SPACE_LOCAL &&
            gcn_scalar_pair(wave, REGISTER_FLAT_SCRATCH) != wave->scratch_address)
            gcn_stop(wave, RUN_FAULT, "scratch is used before flat_scratch is set up");
    }
    return wave->state == WAVE_RUNNING;
}

uint8_t *gcn_access_image(GcnDispatch *dispatch, uint64_t offset, AccessKind kind, size_t size) {
    const GcnCodeObject *object = dispatch->object;
    if (offset + size <= object->constants_end)
        return kind == ACCESS_LOAD ? object->image + offset : NULL;
    if (offset < object->constants_end || offset + size > object->size)
        return NULL;
    if (!dispatch->variables)
        dispatch->variables = arena_copy(dispatch->arena, object->image + object->constants_end,
                                         object->size - object->constants_end);
    return dispatch->variables + (offset - object->constants_end);
}

static uint8_t *access_global(GcnWave *wave, uint64_t lane, uint64_t address, AccessKind kind,
                              uint32_t size) {
    GcnDispatch *dispatch = wave->dispatch;
    bool is_atomic = kind == ACCESS_UPDATE || kind == ACCESS_COMPARE_SWAP;
    Access access = {kind, is_atomic ? ORDER_RELAXED : ORDER_PLAIN, SCOPE_SYSTEM, size,
                     (uint32_t)(wave->pc - dispatch->kernel.entry)};
    if (address - IMAGE_ADDRESS < dispatch->object->size)
        return gcn_access_image(dispatch, address - IMAGE_ADDRESS, kind, size);
    return device_memory_access(dispatch->memory, address, &access,
                                wave->first_thread + (uint32_t)lane);
}

static void report_bad_access(GcnWave *wave, uint64_t lane, GcnLocation location, AccessKind kind,
                              uint32_t size) {
    const GcnDispatch *dispatch = wave->dispatch;
    const char *symbol = gcn_undefined_symbol_at(dispatch->object, location.address);
    const char *verb = kind == ACCESS_LOAD ? "loads" : kind == ACCESS_STORE ? "stores" : "updates";
    const char *space = location.space == SPACE_GLOBAL   ? "global"
                        : location.space == SPACE_SHARED ? "LDS"
                                                         : "scratch";
    if (symbol)
        gcn_stop(wave, RUN_UNSUPPORTED, "use of %s, which the object does not define", symbol);
    else if (location.space == SPACE_LOCAL && gcn_has_dynamic_stack(&dispatch->kernel))
        gcn_stop(wave, RUN_UNSUPPORTED,
                 "the emulator has %" PRIu32 " bytes of stack for a lane; use less recursion or "
                 "--runner gpu",
                 wave->scratch[lane].size);
    else
        gcn_stop(wave, RUN_FAULT,
                 "thread %" PRIu64 " %s %" PRIu32 " bytes at bad %s address 0x%" PRIx64,
                 wave->first_thread + lane, verb, size, space, location.address);
}

uint8_t *gcn_access(GcnWave *wave, uint64_t lane, GcnLocation location, AccessKind kind,
                    uint32_t size) {
    JunkMemory *memory =
        location.space == SPACE_SHARED ? &wave->dispatch->shared : &wave->scratch[lane];
    uint8_t *bytes =
        location.space == SPACE_GLOBAL
            ? access_global(wave, lane, location.address, kind, size)
            : junk_memory_access(memory, (uint32_t)location.address, size, kind != ACCESS_STORE);
    if (!bytes)
        report_bad_access(wave, lane, location, kind, size);
    else if (wave->dispatch->request->trace)
        trace_access(wave->dispatch->request->trace,
                     (TraceAccess){(uintptr_t)bytes, size, (uint32_t)lane, kind});
    return bytes;
}
