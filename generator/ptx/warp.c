#include "generator/ptx/warp.h"

#include "generator/ptx/operands.h"
#include "generator/storage.h"

enum { WARP_SIZE = 32, ATTEMPTS = 16 };

/* Each kind of barrier has a number of its own, since they must not share a live one. */
typedef enum BarrierNumber { BARRIER_WAITING, BARRIER_REDUCING, BARRIER_ARRIVING } BarrierNumber;

static bool warps_are_full(const Generator *gen) {
    return dim3_volume(gen->block_size) % WARP_SIZE == 0;
}

/* False if the form does not make the whole block wait. */
static bool try_barrier(Generator *gen) {
    Draft draft = {.form = draw_form(
                       gen, draw_group(gen, &ptx_state(gen)->catalogue->groups[FEATURE_BARRIERS]))};
    const Instr *form = &draft.form;
    bool reduces = ptx_has(form, PTX_RED), arrives = ptx_has(form, PTX_ARRIVE);
    bool has_count = ptx_operand_count(form) - form->result_count - reduces > 1;
    if (ptx_has(form, PTX_WARP) || (has_count && !warps_are_full(gen)))
        return false;
    Operand *sources = &draft.operands[form->result_count];
    sources[0] = word(reduces ? BARRIER_REDUCING : arrives ? BARRIER_ARRIVING : BARRIER_WAITING);
    if (has_count)
        sources[1] = word(dim3_volume(gen->block_size));
    draft_complete(gen, &draft);
    return !arrives;
}

void ptx_barrier(Generator *gen) {
    if (chance(gen, 50) || !try_barrier(gen))
        EMIT(gen, "bar.sync", 0, word(BARRIER_WAITING));
}

/* The lanes of this warp that exist. */
static Operand present_lanes(Generator *gen) {
    uint32_t threads = dim3_volume(gen->block_size);
    Operand last = word(warps_are_full(gen) ? UINT32_MAX : low_mask(threads % WARP_SIZE));
    if (threads < WARP_SIZE || warps_are_full(gen))
        return last;
    Operand in_full_warp = EMIT_TO(gen, 1, "setp.lt.u32", 32, storage_block_index(gen),
                                   word(threads - threads % WARP_SIZE));
    return EMIT_VALUE(gen, "selp.b32", 32, word(UINT32_MAX), last, in_full_warp);
}

/* The lanes of this one's tile, as cooperative groups make them. */
static Operand tile_lanes(Generator *gen, Operand present) {
    uint32_t size = 2U << random_below(gen->random, 4);
    Operand first =
        EMIT_VALUE(gen, "and.b32", 32, storage_block_index(gen), word(WARP_SIZE - size));
    Operand tile = EMIT_VALUE(gen, "shl.b32", 32, word(low_mask(size)), first);
    return warps_are_full(gen) ? tile : EMIT_VALUE(gen, "and.b32", 32, tile, present);
}

/* In a whole warp every source lane takes part. Elsewhere the source is found in the mask. */
static bool aim_shuffle(Generator *gen, Draft *draft, Operand mask) {
    Operand *lane = &draft->operands[draft->form.result_count + 1], *bounds = lane + 1;
    if (mask.kind == OPERAND_CONSTANT && mask.bits == UINT32_MAX) {
        uint32_t segment = chance(gen, 60) ? WARP_SIZE : 2U << random_below(gen->random, 4);
        uint32_t clamp = ptx_has(&draft->form, PTX_UP) ? 0 : WARP_SIZE - 1;
        if (chance(gen, 70))
            *lane = word(edge_position(gen, WARP_SIZE - 1));
        if (chance(gen, 90))
            *bounds = word((WARP_SIZE - segment) << 8 | clamp);
        return true;
    }
    if (!ptx_has(&draft->form, PTX_IDX))
        return false;
    Operand own = EMIT_VALUE(gen, "mov.u32", 32, ptx_special(PTX_LANEMASK_EQ));
    Operand some =
        EMIT_VALUE(gen, "lop3.b32", 32, pool_integer(gen, 32), mask, own, word(AND_THEN_OR));
    *lane = EMIT_VALUE(gen, "bfind.u32", 32, some);
    *bounds = word(WARP_SIZE - 1);
    return true;
}

static uint32_t member_mask_index(const Instr *form) {
    for (uint32_t i = 0; i < ptx_operand_count(form); i++)
        if (ptx_operand(form, i).domain == PTX_MEMBER_MASK)
            return i;
    return NO_INDEX;
}

/* PTX does not say which lane wins, only that one does. */
static void count_elected(Generator *gen, Draft *election, Operand mask) {
    draft_emit(gen, election);
    Draft ballot = {
        *form_spelled("vote.sync.ballot.b32"), {{0}, election->operands[1], mask}, election->guard};
    draft_emit(gen, &ballot);
    pool_add(gen, EMIT_VALUE(gen, "popc.b32", 32, ballot.operands[0]));
}

static void warp_operation(Generator *gen, Operand mask, Operand guard) {
    const GroupList *groups = &ptx_state(gen)->catalogue->groups[FEATURE_WARP];
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        Draft draft = {.form = draw_form(gen, draw_group(gen, groups)), .guard = guard};
        const char *name = draft.form.opcode->name;
        uint32_t mask_index = member_mask_index(&draft.form);
        /* activemask has none, and PTX does not say where lanes rejoin. */
        if (mask_index == NO_INDEX ||
            (string_equal(name, "shfl") && !aim_shuffle(gen, &draft, mask)))
            continue;
        if (string_equal(name, "match") && chance(gen, 70)) { /* few values, so that some match */
            uint32_t bits = draft.form.types[0]->bits;
            Operand few = constant_bits(bits, (Uint128)3 << edge_position(gen, bits - 1));
            draft.operands[draft.form.result_count] =
                EMIT_VALUE(gen, "and.b#", bits, pool_integer(gen, bits), few);
        }
        draft.operands[mask_index] = mask;
        note_feature(gen, FEATURE_WARP);
        if (string_equal(name, "elect"))
            count_elected(gen, &draft, mask);
        else
            draft_complete(gen, &draft);
        return;
    }
}

void ptx_cooperate(Generator *gen, Feature feature) {
    if (feature == FEATURE_MATRIX) {
        ptx_matrix(gen);
        return;
    }
    Operand mask = present_lanes(gen), guard = {0};
    if (chance(gen, 15)) {
        guard = pool_condition(gen);
        mask = EMIT_VALUE(gen, "vote.sync.ballot.b32", 32, guard, mask);
    } else if (chance(gen, 12)) {
        mask = tile_lanes(gen, mask);
    }
    for (uint32_t count = random_between(gen->random, 1, 2); count > 0; count--)
        warp_operation(gen, mask, guard);
}
