#include "reducer/candidate.h"

#include "core/base/stop.h"
#include "core/program/dce.h"

bool draft_build(const Drafter *drafter, const EditList *edits, Arena *arena, Kernel *draft,
                 Size *size) {
    const ReduceState *subject = drafter->subject;
    bool changed = false;
    *draft = kernel_copy(arena, &subject->kernel);
    for (PassKind kind = PASS_ON_CODE; kind <= PASS_ALONE; kind++) {
        LIST_EACH(edit, edits) {
            changed |= pass_of(edit)->kind == kind && pass_apply(subject, edit, draft);
        }
    }
    if (!changed)
        return false;
    if (drafter->keeps_dead_code && pass_of(edits->items)->kind != PASS_ALONE)
        module_repair(draft->module);
    else
        kernel_dce(draft);
    *size = size_of_kernel(draft);
    return size_compare(size, &subject->size) < 0;
}

static bool is_admitted(const Drafter *drafter, const EditList *edits) {
    Arena scratch = {0};
    Kernel draft;
    Size size;
    bool admitted =
        draft_build(drafter, edits, &scratch, &draft, &size) && goal_admits(drafter->goal, &draft);
    arena_free(&scratch);
    return admitted;
}

static void add_admitted(const Drafter *drafter, const Edit *edits, uint32_t count, Arena *arena,
                         EditList *chosen) {
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(arena, chosen, edits[i]);
    if (is_admitted(drafter, chosen))
        return;
    chosen->count -= count;
    if (count == 1 || stop_requested())
        return;
    add_admitted(drafter, edits, count / 2, arena, chosen);
    add_admitted(drafter, edits + count / 2, count - count / 2, arena, chosen);
}

EditList draft_choose(const Drafter *drafter, const EditList *edits, Arena *arena) {
    EditList chosen = {0};
    if (edits->count)
        add_admitted(drafter, edits->items, edits->count, arena, &chosen);
    return chosen;
}
