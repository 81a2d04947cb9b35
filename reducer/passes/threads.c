/* Launches fewer threads. Where a buffer divides evenly among them, those that stay can take
 * over the share of the thread with the wrong output. */
#include "reducer/pass.h"

enum { WRONG_THREAD, FIRST_THREAD, WRONG_HALF, HALVE, DIMENSIONS = 6 };

static uint32_t *dimension(Launch *launch, uint32_t index) {
    uint32_t *const sizes[DIMENSIONS] = {&launch->grid.z,  &launch->grid.y,  &launch->grid.x,
                                         &launch->block.z, &launch->block.y, &launch->block.x};
    return sizes[index];
}

static void propose_launches(const ReduceState *state, ProposedEdits *out) {
    Launch launch = *reduce_state_launch(state);
    if (launch_threads(&launch) == 1)
        return;
    for (uint32_t variant = WRONG_THREAD; variant < HALVE; variant++)
        propose(out, 0, variant, 0, DELAY_SHORT);
    for (uint32_t i = 0; i < DIMENSIONS; i++)
        if (*dimension(&launch, i) > 1)
            propose(out, 0, HALVE + i, 0, DELAY_SHORT);
}

static void keep_shares(Launch *launch, uint32_t threads, uint32_t first, uint32_t count) {
    LIST_EACH(arg, &launch->args) {
        if (arg->kind != ARG_BUFFER || arg->count % threads)
            continue;
        arg->bytes += arg_buffer_bytes(arg) / threads * first;
        arg->count = arg->count / threads * count;
        arg->recipe = NULL;
    }
}

static bool shrink(const ReduceState *state, const Edit *edit, Kernel *candidate,
                   UNUSED Cursor *at) {
    Launch *launch = candidate->launches.items;
    uint32_t threads = launch_threads(launch), half = (threads + 1) / 2;
    if (threads != launch_threads(reduce_state_launch(state)))
        return false;
    if (edit->variant >= HALVE) {
        uint32_t *size = dimension(launch, edit->variant - HALVE);
        *size = (*size + 1) / 2;
        return true;
    }
    launch->grid = launch->block = (Dim3){1, 1, 1};
    if (edit->variant == WRONG_THREAD)
        keep_shares(launch, threads, state->wrong_thread, 1);
    if (edit->variant == WRONG_HALF) {
        launch->block.x = half;
        keep_shares(launch, threads, MIN_OF(state->wrong_thread, threads - half), half);
    }
    return true;
}

const Pass threads_pass = {PASS_ON_LAUNCH, .propose = propose_launches, .apply = shrink};
