#include "campaign/triage/causes.h"

#include <inttypes.h>

#include <xxhash.h>

#include "campaign/store/finding.h"
#include "campaign/triage/lesson_json.h"
#include "core/base/file.h"
#include "core/base/tool.h"
#include "core/source/load.h"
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
        LIST_PUSH(causes->arena, &causes->samples, haystack_create(causes->arena, module));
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
    return add_cause(causes, finding_id(causes->arena, causes->judge, verdict, key));
}

static bool patterns_equal(const Pattern *a, const Pattern *b) {
    json_t *first = lesson_json(&(Lesson){"", true, *a}),
           *second = lesson_json(&(Lesson){"", true, *b});
    bool equal = json_equal(first, second);
    json_decref(first);
    json_decref(second);
    return equal;
}

/* Once a form has been met with other constants, any will do. */
static bool add_pattern(Causes *causes, Cause *cause, Pattern pattern) {
    Pattern loose = pattern_loosen(&pattern);
    bool has_twin = false;
    LIST_EACH(old, &cause->patterns) {
        Pattern old_loose = pattern_loosen(old);
        if (patterns_equal(old, &pattern) || patterns_equal(old, &loose))
            return false;
        has_twin |= patterns_equal(&old_loose, &loose);
    }
    pattern = has_twin ? loose : pattern;
    uint64_t sightings = 0;
    LIST_EACH(sample, &causes->samples) {
        sightings += pattern_find(&pattern, sample).count;
    }
    LIST_PUSH(causes->arena, &cause->patterns, pattern);
    if ((cause->sightings + sightings) * INSTRUCTIONS_PER_SIGHTING <= causes->sample_instructions) {
        LIST_PUSH(causes->arena, &cause->rare, pattern);
        cause->sightings += sightings;
    }
    return true;
}

bool cause_add_lesson(Causes *causes, Cause *cause, const Lesson *lesson) {
    bool has_new_key = !causes_find(causes, lesson->key);
    if (cause->patterns.count + cause->keys.count >= MOST_PATTERNS)
        return false;
    if (has_new_key)
        LIST_PUSH(causes->arena, &cause->keys, lesson->key);
    return (lesson->has_pattern && add_pattern(causes, cause, lesson->pattern)) || has_new_key;
}

Lesson lesson_of_failed_build(Arena *arena, const Judgement *judgement) {
    return (Lesson){crash_signature(arena, judgement->detail)};
}

typedef struct Entries {
    StringList names;
    LIST(Kernel) kernels;
    uint64_t hash; /* of them and of the compiler */
} Entries;

static bool read_entries(const Causes *causes, const char *folder, Entries *entries, Error *err) {
    Arena *arena = causes->arena;
    StringList names = {0};
    if (folder_exists(folder) && !folder_list(arena, folder, &names, err))
        return false;
    LIST_EACH(name, &names) {
        Bytes text;
        if (!string_ends_with(*name, judge_target(causes->judge)->kind->language->extension))
            continue;
        if (!file_read(arena, path_join(arena, folder, *name), SOURCE_MAX_BYTES, &text, err))
            return false;
        LIST_PUSH(arena, &entries->names, *name);
        entries->hash = XXH3_64bits_withSeed(text.data, text.size, entries->hash);
    }
    return true;
}

/* An entry that this build cannot read, or this target cannot compile, is simply not known here. */
static bool judge_entries(const Causes *causes, const char *folder, Entries *entries,
                          Judgement **judgements, Error *err) {
    Arena *arena = causes->arena;
    StringList names = entries->names;
    entries->names = (StringList){0};
    LIST_EACH(name, &names) {
        KernelFile file;
        Error ignored;
        if (!kernel_file_load(arena, path_join(arena, folder, *name), &file, &ignored) ||
            !file.kernel.launches.count ||
            file.kernel.module->arch.family != judge_target(causes->judge)->arch.family)
            continue;
        LIST_PUSH(arena, &entries->names, *name);
        LIST_PUSH(arena, &entries->kernels,
                  specimen_create(arena, causes->judge, &file.kernel).kernel);
    }
    *judgements = ARENA_ARRAY(arena, Judgement, entries->kernels.count);
    return judge_kernels(causes->judge, arena, entries->kernels.items, entries->kernels.count,
                         SCRUTINY_ORDERS, *judgements, err);
}

/* An object with the lesson and verdict of each entry that fails, by its name. */
static json_t *study_entries(const Causes *causes, const char *folder, Entries *entries,
                             Error *err) {
    Arena *arena = causes->arena;
    Judgement *judgements;
    LIST(Specimen) wrong = {0};
    if (!judge_entries(causes, folder, entries, &judgements, err))
        return NULL;
    for (uint32_t i = 0; i < entries->kernels.count; i++)
        if (verdict_blames_code(judgements[i].verdict))
            LIST_PUSH(arena, &wrong,
                      specimen_create(arena, causes->judge, &entries->kernels.items[i]));
    Lesson *next = ARENA_ARRAY(arena, Lesson, wrong.count);
    if (!learn_lessons(causes->judge, arena, wrong.items, wrong.count, next, err))
        return NULL;
    json_t *studied = json_object();
    for (uint32_t i = 0; i < entries->kernels.count; i++) {
        Verdict verdict = judgements[i].verdict;
        if (!verdict_blames_compiler(verdict))
            continue;
        Lesson lesson =
            verdict_blames_code(verdict) ? *next++ : lesson_of_failed_build(arena, &judgements[i]);
        json_t *entry = lesson_json(&lesson);
        json_object_set_new(entry, "verdict", json_string(verdict_name(verdict)));
        json_object_set_new(studied, entries->names.items[i], entry);
    }
    return studied;
}

static void add_entries(Causes *causes, const char *folder, const StringList *names,
                        const json_t *studied) {
    Arena *arena = causes->arena;
    LIST_EACH(name, names) {
        const json_t *entry = json_object_get(studied, *name);
        const char *verdict_text = json_member_text(arena, entry, "verdict");
        Verdict verdict;
        Lesson lesson;
        if (!verdict_text || !verdict_parse(verdict_text, &verdict) ||
            !lesson_from_json(arena, entry, &lesson))
            continue;
        const char *known = path_join(arena, path_name(folder), *name);
        Cause *cause = causes_add(causes, verdict, known);
        cause->known = known;
        cause->known_path = path_join(arena, folder, *name);
        cause_add_lesson(causes, cause, &lesson);
    }
}

static bool load_known(Causes *causes, Error *err) {
    Arena *arena = causes->arena;
    const char *crashes = tool_data_folder(arena, "crashes", err);
    if (!crashes)
        return true;
    const char *folder = path_join(arena, crashes, judge_target(causes->judge)->kind->name);
    Entries entries = {0};
    if (!read_entries(causes, folder, &entries, err))
        return false;
    const char *digest =
        arena_printf(arena, "%s %" PRIx64, judge_runner_name(causes->judge), entries.hash);
    const char *path = arena_printf(arena, "%s/known-%s.json", causes->bench->shard_folder,
                                    finding_id(arena, causes->judge, VERDICT_MISCOMPILE, digest));
    json_t *studied = json_read_file(path, err);
    bool ok = studied || ((studied = study_entries(causes, folder, &entries, err)) &&
                          json_write_file(path, json_incref(studied), err));
    if (ok)
        add_entries(causes, folder, &entries.names, studied);
    json_decref(studied);
    return ok;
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
        !string_equal(finding.compiler, judge_compiler_version(causes->judge)) ||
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
    const char *findings = path_join(arena, bench->options->folder, "findings");
    StringList names = {0};
    if ((!bench->options->ignores_known && !load_known(causes, err)) ||
        !folder_list(arena, findings, &names, err))
        return false;
    LIST_EACH(name, &names) {
        load_finding(causes, path_join(arena, findings, *name));
    }
    return true;
}
