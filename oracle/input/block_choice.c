#include "oracle/input/block_choice.h"

#include "core/base/stop.h"
#include "oracle/infer/geometry.h"
#include "oracle/reference/reference.h"

enum { USUAL_BLOCK = 256, MOST_BUFFER_SIZES = 6 };

typedef struct Candidates {
    Arena *arena;
    const Function *kernel;
    LaunchList launches;
} Candidates;

/* Atomics alone give no reason for more threads than the user's values were meant for. */
static bool can_tell_threads_apart(const Module *module) {
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                bool asks = string_starts_with(instr->opcode->name, "llvm.amdgcn.") ||
                            string_starts_with(instr->opcode->name, "llvm.nvvm.");
                for (uint32_t i = 0; i < instr->operand_count; i++)
                    asks |= instr->operands[i].kind == OPERAND_SPECIAL;
                if (asks)
                    return true;
            }
        }
    }
    return false;
}

static void add_candidate(Candidates *candidates, Launch launch, Dim3 block) {
    const Function *kernel = candidates->kernel;
    uint32_t threads = dim3_volume(block);
    launch.block = block;
    if (threads > 1 && threads >= kernel->min_threads &&
        (!kernel->max_threads || threads <= kernel->max_threads) &&
        block_meets(block, kernel->required_block) && launch_validate(&launch, &(Error){""}))
        LIST_PUSH(candidates->arena, &candidates->launches, launch);
}

/* The greatest number of elements in a buffer that is less than `limit`; 0 if there is none. */
static uint32_t next_buffer_size(const Launch *launch, uint32_t limit) {
    uint32_t size = 0;
    LIST_EACH(arg, &launch->args) {
        if (arg->kind == ARG_BUFFER && arg->count < limit)
            size = MAX_OF(size, arg->count);
    }
    return size;
}

static void add_candidates_for_buffers(Candidates *candidates, const Launch *launch,
                                       bool may_add_blocks) {
    uint32_t size = UINT32_MAX;
    for (int i = 0; i < MOST_BUFFER_SIZES && (size = next_buffer_size(launch, size)); i++) {
        Launch spread = *launch;
        spread.grid.x = (size + USUAL_BLOCK - 1) / USUAL_BLOCK;
        if (may_add_blocks && size > USUAL_BLOCK)
            add_candidate(candidates, spread, (Dim3){USUAL_BLOCK, 1, 1});
        uint32_t threads = MIN_OF(size / dim3_volume(launch->grid), LAUNCH_MAX_BLOCK_THREADS);
        add_candidate(candidates, *launch, (Dim3){threads, 1, 1});
    }
}

static bool is_undefined(const Module *module, const Launch *launch, uint64_t max_steps) {
    Arena scratch = {0};
    Outcome outcome;
    bool undefined =
        reference_run(&scratch, module, launch, &(ReferenceOptions){.max_steps = max_steps},
                      &outcome, &(Error){""}) &&
        outcome.status == RUN_UNDEFINED;
    arena_free(&scratch);
    return undefined;
}

static const char *describe(Arena *arena, const Launch *launch, bool has_added_blocks) {
    Dim3 block = launch->block;
    return arena_printf(
        arena, "no --block was given, so %s--block %u%s was inferred",
        has_added_blocks ? arena_printf(arena, "--grid %u ", launch->grid.x) : "", block.x,
        block.y * block.z > 1 ? arena_printf(arena, ",%u,%u", block.y, block.z) : "");
}

const char *block_choose(Arena *arena, const Module *module, const Function *kernel, bool has_grid,
                         uint64_t max_steps, Launch *launch) {
    launch->block = geometry_least_block(kernel);
    Geometry geometry = geometry_find(arena, module, kernel, launch);
    if (geometry.blocks.count == 1 || !can_tell_threads_apart(module))
        return dim3_volume(launch->block) > 1 ? describe(arena, launch, false) : NULL;
    Candidates candidates = {arena, kernel};
    if (geometry.blocks.items->y == 1)
        add_candidates_for_buffers(&candidates, launch, !has_grid && geometry.grid.x > 1);
    LIST_EACH(block, &geometry.blocks) {
        add_candidate(&candidates, *launch, *block);
    }
    for (uint32_t threads = 16; threads > 1; threads /= 2)
        add_candidate(&candidates, *launch, (Dim3){threads, 1, 1});
    LIST_EACH(candidate, &candidates.launches) {
        if (stop_requested() || is_undefined(module, candidate, max_steps))
            continue;
        bool has_added_blocks = candidate->grid.x != launch->grid.x;
        *launch = *candidate;
        return describe(arena, launch, has_added_blocks);
    }
    return arena_printf(arena, "%s: with each larger block that was tried, the kernel is undefined",
                        describe(arena, launch, false));
}
