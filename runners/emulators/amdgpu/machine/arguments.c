#include "runners/emulators/amdgpu/machine/arguments.h"

#include <string.h>

/* Scalar loads of the arguments may run past their end. */
enum { ARGUMENT_SLACK = 64, MAX_ARGUMENT_BYTES = 1 << 20 };

/* HSA's kernel dispatch packet. */
typedef struct DispatchPacket {
    uint16_t header, dimensions;
    uint16_t block[3], reserved0;
    uint32_t grid_threads[3];
    uint32_t scratch_bytes, shared_bytes;
    uint64_t kernel_object, arguments_address;
    uint64_t reserved1, completion_signal;
} DispatchPacket;

static uint16_t dimensions_of(const Launch *launch) {
    return launch->grid.z * launch->block.z > 1 ? 3 : launch->grid.y * launch->block.y > 1 ? 2 : 1;
}

static bool is_hidden(const KernelParameter *parameter) {
    static const char prefix[] = "hidden_";
    return parameter->kind.size >= strlen(prefix) &&
           memcmp(parameter->kind.data, prefix, strlen(prefix)) == 0;
}

/* The others are offsets and remainders, which are 0, and services that are absent. */
static uint64_t hidden_value(const Launch *launch, Bytes kind) {
    const struct {
        const char *kind;
        uint64_t value;
    } values[] = {
        {"hidden_block_count_x", launch->grid.x},
        {"hidden_block_count_y", launch->grid.y},
        {"hidden_block_count_z", launch->grid.z},
        {"hidden_group_size_x", launch->block.x},
        {"hidden_group_size_y", launch->block.y},
        {"hidden_group_size_z", launch->block.z},
        {"hidden_grid_dims", dimensions_of(launch)},
        {"hidden_dynamic_lds_size", launch->shared_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (gcn_metadata_text_is(kind, values[i].kind))
            return values[i].value;
    }
    return 0;
}

static bool pack_arguments(const Dispatch *dispatch, uint8_t *bytes, Error *err) {
    const Launch *launch = dispatch->request->launch;
    uint32_t count = 0;
    LIST_EACH(parameter, &dispatch->kernel.metadata->parameters) {
        if ((uint64_t)parameter->offset + parameter->size >
            dispatch->kernel.descriptor.argument_bytes)
            return FAIL(err, "the kernel's metadata puts a parameter outside its arguments");
        if (is_hidden(parameter)) {
            uint64_t value = hidden_value(launch, parameter->kind);
            memcpy(bytes + parameter->offset, &value, MIN_OF(parameter->size, sizeof value));
            continue;
        }
        uint32_t index = count++;
        if (index >= launch->args.count)
            continue;
        size_t size = arg_size(&launch->args.items[index]);
        if (size != parameter->size)
            return FAIL(err, "argument %u has %zu bytes, but the kernel takes %u", index, size,
                        parameter->size);
        launch_pack_arg(launch, index, device_memory_addresses(dispatch->memory),
                        bytes + parameter->offset);
    }
    return count == launch->args.count ||
           FAIL(err, "the kernel takes %u arguments, but the launch has %u", count,
                launch->args.count);
}

bool gcn_place_arguments(Dispatch *dispatch, Error *err) {
    const Launch *launch = dispatch->request->launch;
    const KernelDescriptor *descriptor = &dispatch->kernel.descriptor;
    if (descriptor->argument_bytes > MAX_ARGUMENT_BYTES)
        return FAIL(err, "the kernel's arguments take over %d bytes", MAX_ARGUMENT_BYTES);
    size_t size = align_up(descriptor->argument_bytes, ARGUMENT_SLACK) + ARGUMENT_SLACK;
    uint8_t *bytes = ARENA_ARRAY(dispatch->arena, uint8_t, size);
    Random random = random_seeded(dispatch->request->junk);
    gcn_junk_fill(&random, bytes, size);
    if (!pack_arguments(dispatch, bytes, err))
        return false;
    dispatch->arguments_address = device_memory_map(dispatch->memory, bytes, size, false);

    Dim3 grid = launch->grid, block = launch->block;
    DispatchPacket packet = {
        .dimensions = dimensions_of(launch),
        .block = {(uint16_t)block.x, (uint16_t)block.y, (uint16_t)block.z},
        .grid_threads = {grid.x * block.x, grid.y * block.y, grid.z * block.z},
        .scratch_bytes = descriptor->scratch_bytes,
        .shared_bytes = descriptor->shared_bytes + launch->shared_bytes,
        .arguments_address = dispatch->arguments_address,
    };
    dispatch->packet_address = device_memory_map(dispatch->memory, &packet, sizeof packet, false);
    return true;
}
