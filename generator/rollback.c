#include "generator/rollback.h"

#include <string.h>

#include "core/program/pattern.h"
#include "generator/pool.h"

enum { MOST_TRIES = 48 };

static Block *current_block(const Generator *gen) {
    return &current_function(gen)->blocks.items[gen->block];
}

SieveMark sieve_mark(Generator *gen) {
    const StepFilter *sieve = gen->sieve;
    bool has_holes = sieve->choosy || sieve->refused.count || sieve->barred.count;
    return (SieveMark){current_block(gen)->instrs.count, gen->emitted, gen->used,
                       has_holes ? pool_copy(gen) : NULL};
}

bool opcode_has_name(const Opcode *opcode, const char *name) {
    return string_starts_with(opcode->name, name) && strchr(". ", opcode->name[strlen(name)]);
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
    LIST_EACH(words, &gen->sieve->barred) {
        if (**words != *instr->opcode->name)
            continue;
        if (!operation.size)
            module_editor(gen->module)->name_operation(instr, &operation);
        barred = barred || operation_matches(text_string(&operation), *words);
    }
    text_free(&operation);
    return barred;
}

bool sieve_keep(Generator *gen, const SieveMark *mark, Feature feature) {
    if (!mark->pool)
        return true;
    Block *block = current_block(gen);
    bool is_wanted = !(gen->sieve->choosy & FEATURE_BIT(feature)), is_refused = false;
    for (uint32_t i = mark->instrs; i < block->instrs.count && !is_refused; i++) {
        const Instr *instr = &block->instrs.items[i];
        is_wanted = is_wanted || is_named(instr, &gen->sieve->wanted);
        is_refused = is_named(instr, &gen->sieve->refused) || is_barred(gen, instr);
    }
    if (is_wanted && !is_refused)
        return true;
    block->instrs.count = mark->instrs;
    gen->emitted = mark->emitted;
    gen->used = mark->used;
    gen->pool = mark->pool;
    return false;
}

void sieve_insist(Generator *gen, Feature feature, void (*step)(Generator *gen, Feature feature)) {
    uint32_t before = gen->emitted;
    for (uint32_t tries = gen->sieve->choosy & FEATURE_BIT(feature) ? MOST_TRIES : 1;
         tries > 0 && gen->emitted == before; tries--)
        step(gen, feature);
}
