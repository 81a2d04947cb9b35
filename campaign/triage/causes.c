#include "campaign/triage/causes.h"

#include "generator/generator.h"

enum {
    SAMPLE_KERNELS = 48,
    /* A rare pattern matches at most once in this many. */
    INSTRUCTIONS_PER_MATCH = 150,
    MOST_PATTERNS = 24,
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

Cause *causes_find(const Causes *causes, const char *key) {
    LIST_EACH(cause, &causes->list) {
        LIST_EACH(own, &(*cause)->keys) {
            if (string_equal(*own, key))
                return *cause;
        }
    }
    return NULL;
}

Cause *causes_add_id(Causes *causes, const char *id) {
    LIST_EACH(cause, &causes->list) {
        if (string_equal((*cause)->id, id))
            return *cause;
    }
    Cause *cause = ARENA_NEW(causes->arena, Cause);
    cause->id = id;
    LIST_PUSH(causes->arena, &causes->list, cause);
    return cause;
}

Cause *causes_add(Causes *causes, Verdict verdict, const char *key) {
    return causes_add_id(
        causes, context_finding_id(causes->ctx, causes->arena, causes->judge, verdict, key));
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

/* Two variants of one cause show which of their details do not matter. */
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

static bool add_pattern(const Causes *causes, Cause *cause, const Pattern *pattern) {
    if (is_covered(causes->arena, &cause->patterns, pattern) ||
        is_covered(causes->arena, &cause->rare, pattern))
        return false;
    LIST_PUSH(causes->arena, &cause->patterns, *pattern);
    if (widen(causes, cause, pattern))
        return true;
    uint64_t sample_matches = cause->sample_matches + count_sample_matches(causes, pattern);
    if (is_rare(causes, sample_matches)) {
        LIST_PUSH(causes->arena, &cause->rare, *pattern);
        cause->sample_matches = sample_matches;
    }
    return true;
}

bool cause_add_signature(Causes *causes, Cause *cause, const BugSignature *signature) {
    bool has_new_key = !causes_find(causes, signature->key);
    if (cause->patterns.count + cause->keys.count >= MOST_PATTERNS)
        return false;
    if (has_new_key)
        LIST_PUSH(causes->arena, &cause->keys, signature->key);
    return (signature->has_pattern && add_pattern(causes, cause, &signature->pattern)) ||
           has_new_key;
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
