#include "reducer/candidate.h"

#include "core/base/stop.h"
#include "core/program/dce.h"

static bool apply_kind(const ReduceState *state, const EditList *edits, PassKind kind,
                       Kernel *candidate) {
    bool changed = false;
    LIST_EACH(edit, edits) {
        changed |= pass_of(edit)->kind == kind && pass_apply(state, edit, candidate);
    }
    return changed;
}

bool candidate_build(const CandidateBuilder *builder, const EditList *edits, Arena *arena,
                     Kernel *candidate, Size *size) {
    const ReduceState *state = builder->state;
    bool changed = false, is_remade = pass_of(edits->items)->kind == PASS_ALONE;
    *candidate = kernel_copy(arena, &state->kernel);
    for (PassKind kind = PASS_ON_CODE; kind <= PASS_ALONE; kind++) {
        if (!is_remade)
            apply_kind(state, &builder->base, kind, candidate);
        changed |= apply_kind(state, edits, kind, candidate);
    }
    if (!changed)
        return false;
    if (builder->keeps_dead_code && !is_remade)
        module_repair(candidate->module);
    else
        kernel_dce(candidate);
    *size = size_of_kernel(candidate);
    return size_compare(size, builder->base.count ? &builder->base_size : &state->size) < 0;
}

static bool is_admitted(const CandidateBuilder *builder, const EditList *edits) {
    Arena scratch = {0};
    Kernel candidate;
    Size size;
    bool admitted = candidate_build(builder, edits, &scratch, &candidate, &size) &&
                    interestingness_admits(builder->criteria, &candidate);
    arena_free(&scratch);
    return admitted;
}

static void add_admitted(const CandidateBuilder *builder, const Edit *edits, uint32_t count,
                         Arena *arena, EditList *chosen) {
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(arena, chosen, edits[i]);
    if (is_admitted(builder, chosen))
        return;
    chosen->count -= count;
    if (count == 1 || stop_requested())
        return;
    add_admitted(builder, edits, count / 2, arena, chosen);
    add_admitted(builder, edits + count / 2, count - count / 2, arena, chosen);
}

EditList candidate_choose_edits(const CandidateBuilder *builder, const EditList *edits,
                                Arena *arena) {
    EditList chosen = {0};
    if (edits->count)
        add_admitted(builder, edits->items, edits->count, arena, &chosen);
    return chosen;
}
