/* Cuts buffers to the bytes that are used, and makes the values in a launch plainer. */
#include <string.h>

#include "reducer/pass.h"

enum { TRIM, ZERO, ONE, LOW_BYTE, FIRST_HALF, SECOND_HALF, VARIANT_COUNT };

static void propose_arguments(const ReduceState *state, ProposedEdits *out) {
    propose(out, 0, TRIM, 0, DELAY_UNTIL_LAST);
    for (uint32_t i = 0; i < reduce_state_launch(state)->args.count; i++)
        for (uint32_t variant = ZERO; variant < VARIANT_COUNT; variant++)
            propose(out, 0, variant, i, DELAY_UNTIL_LAST);
}

static void trim(const ReduceState *state, Launch *launch) {
    for (uint32_t i = 0; state->accesses.count && i < reduce_state_launch(state)->args.count; i++) {
        Arg *arg = &launch->args.items[i];
        uint32_t end = 1;
        if (arg->kind != ARG_BUFFER)
            continue;
        LIST_EACH(entry, &state->accesses) {
            if (entry->buffer == i)
                end = MAX_OF(end, entry->offset + entry->access.size);
        }
        uint32_t width = arg->type->bits / 8;
        arg->count = MIN_OF(arg->count, (end + width - 1) / width);
    }
}

static uint64_t plainer(uint64_t bits, uint32_t variant) {
    return variant == ONE ? MIN_OF(bits, 1) : variant == LOW_BYTE ? bits & UINT8_MAX : 0;
}

static void simplify_buffer(Arena *arena, Arg *arg, uint32_t variant) {
    size_t width = arg->type->bits / 8;
    uint8_t *bytes = arena_copy(arena, arg->bytes, arg_buffer_bytes(arg));
    uint32_t end = variant == FIRST_HALF ? arg->count / 2 : arg->count;
    for (uint32_t i = variant == SECOND_HALF ? arg->count / 2 : 0; i < end; i++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + i * width, width);
        bits = plainer(bits, variant);
        memcpy(bytes + i * width, &bits, width);
    }
    arg->bytes = bytes;
    arg->recipe = NULL;
}

static void simplify_arg(Arena *arena, Arg *arg, uint32_t variant) {
    if (arg->kind == ARG_BUFFER)
        simplify_buffer(arena, arg, variant);
    else if (arg->kind == ARG_SCALAR && variant < FIRST_HALF)
        arg->bits = plainer(arg->bits, variant);
    if (arg->kind != ARG_STRUCT)
        return;
    Arg *fields = arena_copy(arena, arg->fields, arg->count * sizeof *fields);
    for (uint32_t i = 0; i < arg->count; i++)
        simplify_arg(arena, &fields[i], variant);
    arg->fields = fields;
}

static bool simplify(const ReduceState *state, const Edit *edit, Kernel *candidate,
                     UNUSED Cursor *at) {
    Launch *launch = candidate->launches.items;
    if (edit->variant == TRIM)
        trim(state, launch);
    else
        simplify_arg(candidate->module->arena, &launch->args.items[edit->index], edit->variant);
    return true;
}

const Pass arguments_pass = {PASS_ON_LAUNCH, .propose = propose_arguments, .apply = simplify};
