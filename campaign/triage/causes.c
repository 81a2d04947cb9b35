#include "campaign/triage/causes.h"

#include "generator/generator.h"

enum {
    SAMPLE_KERNELS = 48,
    /* A rare pattern matches at most once in this many. */
    INSTRUCTIONS_PER_MATCH = 150,
};

Causes causes_create(Arena *arena, const WorkerContext *ctx, Judge *judge) {
    Causes causes = {arena, ctx, judge};
    GeneratorOptions wanted = generator_options_for(judge);
    wanted.launches = 1;
    for (; wanted.seed < SAMPLE_KERNELS; wanted.seed++) {
        Module *module = generate_kernel(arena, &wanted, NULL).module;
        causes.sample_instructions += module_instr_count(module);
        LIST_PUSH(arena, &causes.samples, match_index_create(arena, module));
    }
    return causes;
}

Cause *causes_find(const Causes *causes, const char *id) {
    LIST_EACH(cause, &causes->list) {
        if (string_equal((*cause)->id, id))
            return *cause;
    }
    return NULL;
}

Cause *causes_add(Causes *causes, const char *id) {
    Cause *cause = causes_find(causes, id);
    if (!cause) {
        cause = ARENA_NEW(causes->arena, Cause);
        cause->id = id;
        LIST_PUSH(causes->arena, &causes->list, cause);
    }
    return cause;
}

Cause *causes_add_known(Causes *causes, Verdict verdict, const char *name, const char *path) {
    LIST_EACH(cause, &causes->list) {
        if ((*cause)->known && string_equal((*cause)->known, name))
            return *cause;
    }
    Cause *cause = causes_add(
        causes, context_finding_id(causes->ctx, causes->arena, causes->judge, verdict, name));
    cause->known = name;
    cause->known_path = path;
    return cause;
}

static uint64_t count_sample_matches(const Causes *causes, const Pattern *pattern) {
    uint64_t sample_matches = 0;
    LIST_EACH(sample, &causes->samples) {
        sample_matches += pattern_find(pattern, sample).count;
    }
    return sample_matches;
}

static bool is_rare(const Causes *causes, uint64_t sample_matches) {
    return sample_matches * INSTRUCTIONS_PER_MATCH <= causes->sample_instructions;
}

/* Two forms of one cause show which of their details do not matter. */
static bool widen(const Causes *causes, Cause *cause, const Pattern *pattern) {
    LIST_EACH(old, &cause->rare) {
        Pattern both;
        if (!pattern_merge(causes->arena, old, pattern, &both))
            continue;
        uint64_t sample_matches = cause->sample_matches + count_sample_matches(causes, &both) -
                                  count_sample_matches(causes, old);
        if (is_rare(causes, sample_matches)) {
            *old = both;
            cause->sample_matches = sample_matches;
            return true;
        }
    }
    return false;
}

static bool is_covered(Arena *arena, const PatternList *patterns, const Pattern *pattern) {
    LIST_EACH(old, patterns) {
        Pattern both;
        if (pattern_merge(arena, old, pattern, &both) && pattern_equal(&both, old))
            return true;
    }
    return false;
}

void cause_add_form(Causes *causes, Cause *cause, const BugSignature *signature) {
    const Pattern *pattern = &signature->pattern;
    LIST_PUSH(causes->arena, &cause->forms, *signature);
    if (!signature->has_pattern || is_covered(causes->arena, &cause->rare, pattern) ||
        widen(causes, cause, pattern))
        return;
    uint64_t sample_matches = cause->sample_matches + count_sample_matches(causes, pattern);
    if (is_rare(causes, sample_matches)) {
        LIST_PUSH(causes->arena, &cause->rare, *pattern);
        cause->sample_matches = sample_matches;
    }
}

BugSignature signature_fit(const Causes *causes, BugSignature signature,
                           const MatchIndex *generated) {
    Pattern general = pattern_with_any_constants(&signature.pattern);
    if (signature.has_pattern && !pattern_find(&signature.pattern, generated).count &&
        pattern_find(&general, generated).count &&
        is_rare(causes, count_sample_matches(causes, &general)))
        signature.pattern = general;
    return signature;
}
