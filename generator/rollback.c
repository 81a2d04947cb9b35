#include "generator/rollback.h"

#include <assert.h>

#include "core/program/pattern.h"
#include "generator/focus.h"
#include "generator/pool.h"

enum { MOST_TRIES = 48 };

static Block *current_block(const Generator *gen) {
    return &current_function(gen)->blocks.items[gen->block];
}

Checkpoint checkpoint_take(Generator *gen) {
    const StepFilter *filter = gen->filter;
    bool filters = filter->restricted || filter->refused.count || filter->barred.count;
    return (Checkpoint){gen->block, current_block(gen)->instrs.count, gen->emitted, gen->used,
                        filters ? pool_copy(gen) : NULL};
}

static bool is_named(const Instr *instr, const StringList *names) {
    LIST_EACH(name, names) {
        if (opcode_has_name(instr->opcode, *name))
            return true;
    }
    return false;
}

static bool is_barred(const Generator *gen, const Instr *instr) {
    Text operation = {0};
    bool barred = false;
    LIST_EACH(words, &gen->filter->barred) {
        if (**words != *instr->opcode->name)
            continue;
        if (!operation.size)
            module_editor(gen->module)->name_operation(instr, &operation);
        barred = barred || operation_matches(text_string(&operation), *words);
    }
    text_free(&operation);
    return barred;
}

bool checkpoint_commit(Generator *gen, const Checkpoint *checkpoint, Feature feature) {
    assert(gen->block == checkpoint->block);
    if (!checkpoint->pool)
        return true;
    Block *block = current_block(gen);
    bool is_wanted = !(gen->filter->restricted & FEATURE_BIT(feature)), is_refused = false;
    for (uint32_t i = checkpoint->instrs; i < block->instrs.count && !is_refused; i++) {
        const Instr *instr = &block->instrs.items[i];
        is_wanted = is_wanted || is_named(instr, &gen->filter->wanted);
        is_refused = is_named(instr, &gen->filter->refused) || is_barred(gen, instr);
    }
    if (is_wanted && !is_refused)
        return true;
    block->instrs.count = checkpoint->instrs;
    gen->emitted = checkpoint->emitted;
    gen->used = checkpoint->used;
    gen->pool = checkpoint->pool;
    return false;
}

void step_repeat_until_kept(Generator *gen, Feature feature,
                            void (*step)(Generator *gen, Feature feature)) {
    uint32_t before = gen->emitted;
    for (uint32_t tries = gen->filter->restricted & FEATURE_BIT(feature) ? MOST_TRIES : 1;
         tries > 0 && gen->emitted == before; tries--)
        step(gen, feature);
}
