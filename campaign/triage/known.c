#include "campaign/triage/known.h"

#include <inttypes.h>
#include <string.h>

#include <xxhash.h>

#include "campaign/triage/derive.h"
#include "core/base/file.h"
#include "core/base/self.h"
#include "core/ir/cxx/cxx.h"
#include "core/kernel_file/load.h"
#include "runners/compilers/installed.h"

/* A campaign of C++ names an entry by its source, if it has one beside its IR. */
static const char *entry_name(Arena *arena, const char *crashes, const char *name,
                              const Target *target) {
    const char *source = path_with_extension(arena, name, cxx_extension(target->arch.family));
    return target->as_cxx && file_exists(path_join(arena, crashes, source)) ? source : name;
}

/* If such a kernel fails all the same, on this chip or in a later version, that bug is news. */
static bool is_fixed(const Causes *causes, const char *path) {
    KnownEntry entry;
    const char *version = judge_compiler_version(causes->judge);
    return known_entry_read(causes->arena, path, &entry, &(Error){""}) && entry.fixed_in &&
           version_is_numbered(version) && version_compare(version, entry.fixed_in) >= 0;
}

static bool list_folder(const Causes *causes, const char *compiler, KnownList *list, Error *err) {
    Arena *arena = causes->arena;
    const char *crashes = self_data_folder(arena, "crashes", err);
    const char *folder = crashes ? path_join(arena, crashes, compiler) : NULL;
    StringList names = {0};
    if (folder && folder_exists(folder) && !folder_list(arena, folder, &names, err))
        return false;
    LIST_EACH(name, &names) {
        const char *path = path_join(arena, folder, *name);
        if (!is_fixed(causes, path))
            LIST_PUSH(arena, list,
                      (KnownKernel){entry_name(arena, crashes, path_join(arena, compiler, *name),
                                               judge_target(causes->judge)),
                                    path});
    }
    return true;
}

/* nvcc has libNVVM inside it. */
static bool list_catalogue(const Causes *causes, KnownList *list, Error *err) {
    const Target *target = judge_target(causes->judge);
    if (target->as_cxx && !target_uses_llvm(target))
        return list_folder(causes, "nvcc", list, err) && list_folder(causes, "nvvm", list, err);
    return list_folder(causes, target->kind->name, list, err) &&
           (!target->as_cxx || list_folder(causes, "clang", list, err));
}

/* Those in the target's language. `hash` is of their contents. */
static bool list_known(const Causes *causes, KnownList *list, uint64_t *hash, Error *err) {
    const CampaignOptions *options = causes->ctx->options;
    KnownList all = {0};
    if (!options->ignores_known && !list_catalogue(causes, &all, err))
        return false;
    LIST_EACH(known, &options->known) {
        LIST_PUSH(causes->arena, &all, *known);
    }
    LIST_EACH(known, &all) {
        Bytes text;
        if (!string_ends_with(known->path, target_language(judge_target(causes->judge))->extension))
            continue;
        if (!file_read(causes->arena, known->path, SOURCE_MAX_BYTES, &text, err))
            return false;
        LIST_PUSH(causes->arena, list, *known);
        *hash = XXH3_64bits_withSeed(text.data, text.size, *hash);
    }
    return true;
}

/* It is compiled alone, since it would only split a batch. A version in which the crash has become
 * a hang or wrong code has another bug, which the entry must not claim. nvcc and clang start too
 * slowly for a short time limit. */
static bool judge_crash(const Causes *causes, const Kernel *kernel, Judgement *judgement,
                        Error *err) {
    unsigned flags = JUDGE_BUILD_ONLY | (judge_target(causes->judge)->as_cxx ? 0 : JUDGE_QUICK);
    if (!judge_kernels(causes->judge, causes->arena, kernel, 1, flags, judgement, err))
        return false;
    if (judgement->verdict != VERDICT_COMPILER_CRASH)
        *judgement = (Judgement){VERDICT_AGREE};
    return true;
}

/* One judgement for each. A kernel that this build cannot read, or that is for another family of
 * chips, counts as agreeing: it is simply not known here. */
static Judgement *judge_known(const Causes *causes, const KnownList *list, IndexedKernel *indexed,
                              Error *err) {
    Arena *arena = causes->arena;
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, list->count);
    IndexList places = {0};
    LIST(Kernel) kernels = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        KernelFile file;
        KnownEntry entry;
        Error ignored;
        if (!kernel_file_load(arena, list->items[i].path, &file, &ignored) ||
            !known_entry_read(arena, list->items[i].path, &entry, &ignored) ||
            !file.kernel.launches.count ||
            file.kernel.module->arch.family != judge_target(causes->judge)->arch.family)
            continue;
        indexed[i] = indexed_kernel_create(arena, causes->judge, &file.kernel);
        if (!entry.is_crash) {
            LIST_PUSH(arena, &places, i);
            LIST_PUSH(arena, &kernels, indexed[i].kernel);
        } else if (!judge_crash(causes, &indexed[i].kernel, &judgements[i], err)) {
            return NULL;
        }
    }
    Judgement *judged = ARENA_ARRAY(arena, Judgement, kernels.count);
    if (!judge_kernels(causes->judge, arena, kernels.items, kernels.count,
                       JUDGE_ORDERS | JUDGE_STAGE, judged, err))
        return NULL;
    for (uint32_t i = 0; i < places.count; i++)
        judgements[places.items[i]] = judged[i];
    return judgements;
}

/* An array with the signature and verdict of each kernel that fails, and null for the others. */
static json_t *derive_known(const Causes *causes, const KnownList *list, Error *err) {
    Arena *arena = causes->arena;
    IndexedKernel *indexed = ARENA_ARRAY(arena, IndexedKernel, list->count);
    const Judgement *judgements = judge_known(causes, list, indexed, err);
    if (!judgements)
        return NULL;
    LIST(IndexedKernel) wrong = {0};
    for (uint32_t i = 0; i < list->count; i++)
        if (verdict_blames_code(judgements[i].verdict))
            LIST_PUSH(arena, &wrong, indexed[i]);
    BugSignature *next = ARENA_ARRAY(arena, BugSignature, wrong.count);
    if (!derive_signatures(causes->judge, arena, wrong.items, wrong.count, next, err))
        return NULL;
    json_t *derived = json_array();
    for (const Judgement *judgement = judgements; judgement < judgements + list->count;
         judgement++) {
        if (!verdict_blames_compiler(judgement->verdict)) {
            json_array_append_new(derived, json_null());
            continue;
        }
        BugSignature signature = verdict_blames_code(judgement->verdict)
                                     ? signature_qualify(arena, *next++, judgement)
                                     : signature_of_failed_build(arena, judgement);
        json_t *entry = signature_to_json(&signature);
        json_object_set_new(entry, "verdict", json_string(verdict_name(judgement->verdict)));
        json_array_append_new(derived, entry);
    }
    return json_pack("{s:o}", "kernels", derived);
}

static void add_known(Causes *causes, const KnownKernel *known, const json_t *entry) {
    const char *verdict_text = json_member_text(causes->arena, entry, "verdict");
    Verdict verdict;
    BugSignature signature;
    if (!verdict_text || !verdict_parse(verdict_text, &verdict) ||
        !signature_from_json(causes->arena, entry, &signature))
        return;
    Cause *cause = causes_add(causes, verdict, known->name);
    if (!cause->known) {
        cause->known = known->name;
        cause->known_path = known->path;
    }
    cause_add_signature(causes, cause, &signature);
}

bool known_load(Causes *causes, Error *err) {
    Arena *arena = causes->arena;
    KnownList list = {0};
    uint64_t hash = 0;
    if (!list_known(causes, &list, &hash, err))
        return false;
    if (!list.count)
        return true;
    const char *digest = arena_printf(arena, "%s %" PRIx64, judge_runner_name(causes->judge), hash);
    const char *path = arena_printf(
        arena, "%s/known-%s.json", causes->ctx->shard_folder,
        context_finding_id(causes->ctx, arena, causes->judge, VERDICT_MISCOMPILE, digest));
    json_t *derived = json_read_file(path, err);
    bool ok = derived || ((derived = derive_known(causes, &list, err)) &&
                          compiler_watch_check(&context_judges(causes->ctx)->watch, err) &&
                          json_write_file(path, json_incref(derived), err));
    for (uint32_t i = 0; ok && i < list.count; i++)
        add_known(causes, &list.items[i], json_array_get(json_object_get(derived, "kernels"), i));
    json_decref(derived);
    return ok;
}
