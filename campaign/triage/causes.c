#include "campaign/triage/causes.h"

#include "campaign/store/finding.h"
#include "campaign/triage/lesson_json.h"
#include "core/base/file.h"

#include "campaign/triage/known.h"
#include "generator/generator.h"
#include "reducer/signature.h"

enum {
    SAMPLE_KERNELS = 48,
    /* Neutralising a commoner pattern everywhere would cure other faults by chance. */
    INSTRUCTIONS_PER_SIGHTING = 150,
    MOST_PATTERNS = 24,
};

static void generate_samples(Causes *causes) {
    const Target *target = judge_target(causes->judge);
    GeneratorOptions wanted = {.language = target->kind->language,
                               .arch = target->arch,
                               .launches = 1,
                               .compiler_major = judge_print_options(causes->judge).compiler_major};
    for (; wanted.seed < SAMPLE_KERNELS; wanted.seed++) {
        Module *module = generate_kernel(causes->arena, &wanted, NULL).module;
        causes->sample_instructions += module_instr_count(module);
        LIST_PUSH(causes->arena, &causes->samples, match_index_create(causes->arena, module));
    }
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

static Cause *add_cause(Causes *causes, const char *id) {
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
    return add_cause(
        causes, workbench_finding_id(causes->bench, causes->arena, causes->judge, verdict, key));
}

static uint64_t count_sightings(const Causes *causes, const Pattern *pattern) {
    uint64_t sightings = 0;
    LIST_EACH(sample, &causes->samples) {
        sightings += pattern_find(pattern, sample).count;
    }
    return sightings;
}

static bool is_rare(const Causes *causes, uint64_t sightings) {
    return sightings * INSTRUCTIONS_PER_SIGHTING <= causes->sample_instructions;
}

/* Two forms of one cause show which of their details do not matter. */
static bool widen(const Causes *causes, Cause *cause, const Pattern *pattern) {
    LIST_EACH(old, &cause->rare) {
        Pattern both;
        if (!pattern_merge(causes->arena, old, pattern, &both))
            continue;
        uint64_t sightings =
            cause->sightings + count_sightings(causes, &both) - count_sightings(causes, old);
        if (is_rare(causes, sightings)) {
            *old = both;
            cause->sightings = sightings;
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
    uint64_t sightings = cause->sightings + count_sightings(causes, pattern);
    if (is_rare(causes, sightings)) {
        LIST_PUSH(causes->arena, &cause->rare, *pattern);
        cause->sightings = sightings;
    }
    return true;
}

bool cause_add_lesson(Causes *causes, Cause *cause, const Lesson *lesson) {
    bool has_new_key = !causes_find(causes, lesson->key);
    if (cause->patterns.count + cause->keys.count >= MOST_PATTERNS)
        return false;
    if (has_new_key)
        LIST_PUSH(causes->arena, &cause->keys, lesson->key);
    return (lesson->has_pattern && add_pattern(causes, cause, &lesson->pattern)) || has_new_key;
}

Lesson lesson_fit(const Causes *causes, Lesson lesson, const MatchIndex *generated) {
    Pattern loose = pattern_loosen(&lesson.pattern);
    if (lesson.has_pattern && !pattern_find(&lesson.pattern, generated).count &&
        pattern_find(&loose, generated).count && is_rare(causes, count_sightings(causes, &loose)))
        lesson.pattern = loose;
    return lesson;
}

Lesson lesson_qualify(Arena *arena, Lesson lesson, const Judgement *judgement) {
    if (judgement->stage && string_equal(judgement->stage, "opt"))
        lesson.key = arena_printf(arena, "%s, in opt", lesson.key);
    if (judgement->evidence == EVIDENCE_UNCONFIRMED)
        lesson.key = arena_printf(arena, "%s, unconfirmed", lesson.key);
    return lesson;
}

Lesson lesson_of_failed_build(Arena *arena, const Judgement *judgement) {
    return (Lesson){crash_signature(arena, judgement->detail)};
}

/* What cannot be read belongs to someone else to complain of; at worst a cause is found again. */
static void load_finding(Causes *causes, const char *folder) {
    Arena *arena = causes->arena;
    const char *forms = path_join(arena, folder, FORMS_FOLDER);
    StoredFinding finding;
    StringList names = {0};
    Error ignored;
    if (!folder_exists(forms) || !finding_read(arena, folder, &finding, &ignored) ||
        !string_equal(finding.target, target_portable_name(arena, judge_target(causes->judge))) ||
        !string_equal(finding.compiler, workbench_in_use(causes->bench)->compiler) ||
        !folder_list(arena, forms, &names, &ignored))
        return;
    Cause *cause = add_cause(causes, path_name(folder));
    LIST_EACH(name, &names) {
        json_t *form = string_ends_with(*name, ".json")
                           ? json_read_file(path_join(arena, forms, *name), &ignored)
                           : NULL;
        Lesson lesson;
        if (lesson_from_json(arena, form, &lesson))
            cause_add_lesson(causes, cause, &lesson);
        json_decref(form);
    }
}

bool causes_load(Arena *arena, const Workbench *bench, Judge *judge, Causes *causes, Error *err) {
    *causes = (Causes){arena, bench, judge};
    generate_samples(causes);
    const char *findings = path_join(arena, bench->options->folder, FINDINGS_FOLDER);
    StringList names = {0};
    if (!known_load(causes, err) || !folder_list(arena, findings, &names, err))
        return false;
    LIST_EACH(name, &names) {
        load_finding(causes, path_join(arena, findings, *name));
    }
    return true;
}
