/* Keeps in registers what the kernel keeps on its stack: all of it, or one slot. */
#include "reducer/promote/promote.h"

#include "core/ptx/ptx.h"
#include "reducer/pass.h"

enum { WHOLE_STACK, ONE_SLOT };

static const Promoter *promoter_of(const Module *module) {
    return module->language == &ptx_language ? &ptx_promoter : &ir_promoter;
}

static void propose_slots(const ReduceState *state, ProposedEdits *out) {
    const Module *module = state->kernel.module;
    uint32_t before = out->list.count;
    for (uint32_t function = 0; function < module->functions.count; function++) {
        IndexList slots = promoter_of(module)->find_slots(out->arena, &state->graphs[function]);
        LIST_EACH(slot, &slots) {
            propose(out, *slot, ONE_SLOT, 0, DELAY_LONG);
        }
    }
    if (out->list.count > before)
        propose(out, 0, WHOLE_STACK, 0, DELAY_NONE);
}

static bool promote(UNUSED const ReduceState *state, const Edit *edit, Kernel *candidate,
                    Cursor *at) {
    Module *module = candidate->module;
    if (edit->variant == ONE_SLOT)
        return promoter_of(module)->promote(module, at->function, edit->id);
    bool changed = false;
    /* A slot that held the address of another hid that one. */
    for (uint32_t function = 0; function < module->functions.count; function++)
        while (promoter_of(module)->promote(module, function, EVERY_SLOT))
            changed = true;
    return changed;
}

const Pass promote_pass = {PASS_ON_CODE, .propose = propose_slots, .apply = promote};
