#include "campaign/triage/known.h"

#include <inttypes.h>
#include <string.h>

#include <xxhash.h>

#include "campaign/triage/stored_kernels.h"
#include "core/base/file.h"
#include "core/base/self.h"
#include "core/base/stop.h"
#include "core/ir/cxx/cxx.h"
#include "core/kernel_file/load.h"
#include "runners/compilers/installed.h"
#include "runners/compilers/llvm.h"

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
            LIST_PUSH(
                arena, list,
                (KnownKernel){entry_name(arena, crashes,
                                         path_join(arena, compiler,
                                                   path_name(known_entry_of_form(arena, path))),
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

/* Known kernels that one judge describes. */
typedef struct KnownSet {
    KnownList kernels;
    /* NULL for the campaign's own judge. Otherwise only the bugs of opt count, which all of LLVM's
     * targets share. */
    const TargetKind *other_kind;
} KnownSet;

/* Keeps those in the target's language. `hash` is of their contents. */
static bool keep_readable(const Causes *causes, KnownList *list, uint64_t *hash, Error *err) {
    uint32_t kept = 0;
    LIST_EACH(known, list) {
        Bytes text;
        if (!string_ends_with(known->path, target_language(judge_target(causes->judge))->extension))
            continue;
        if (!file_read(causes->arena, known->path, SOURCE_MAX_BYTES, &text, err))
            return false;
        list->items[kept++] = *known;
        *hash = XXH3_64bits_withSeed(text.data, text.size, *hash);
    }
    list->count = kept;
    return true;
}

/* NULL if this LLVM or this machine lacks that target. */
static Judge *open_other_judge(const Judge *judge, const TargetKind *kind) {
    Target target = target_default(kind, NULL);
    target.location = judge_target(judge)->location;
    target.installed = judge_target(judge)->installed;
    JudgeOptions options = {.runner = kind->emulator ? RUNNER_EMULATOR : RUNNER_AUTO};
    return judge_open(&target, &options, &(Error){""});
}

/* An array with the signature of each kernel that fails, and null for the others. */
static json_t *derive_known(const Causes *causes, const KnownSet *set, Error *err) {
    Arena scratch = {0};
    StringList paths = {0};
    LIST_EACH(known, &set->kernels) {
        LIST_PUSH(&scratch, &paths, known->path);
    }
    BugSignature *signatures = ARENA_ARRAY(&scratch, BugSignature, paths.count);
    Judge *other = set->other_kind ? open_other_judge(causes->judge, set->other_kind) : NULL;
    bool ok = set->other_kind || derive_from_files(causes->judge, &scratch, paths.items,
                                                   paths.count, NULL, signatures, err);
    /* An LLVM that was built without that target fails only now. */
    if (other && !derive_from_files(other, &scratch, paths.items, paths.count, opt_kind.name,
                                    signatures, err))
        ok = !stop_requested();
    json_t *kernels = ok ? json_array() : NULL;
    for (uint32_t i = 0; ok && i < paths.count; i++) {
        json_t *entry = signatures[i].title ? signature_to_json(&signatures[i]) : json_null();
        json_object_set_new(entry, "path", json_text(paths.items[i]));
        json_array_append_new(kernels, entry);
    }
    judge_close(other);
    arena_free(&scratch);
    return ok ? json_pack("{s:o}", "kernels", kernels) : NULL;
}

/* A worker that finds another at it waits, rather than do the same. */
static json_t *read_or_derive(const Causes *causes, const KnownSet *set, const char *path,
                              Error *err) {
    const WorkerContext *ctx = causes->ctx;
    json_t *derived = json_read_file(path, err);
    int lock;
    if (derived || !file_lock(path_join(causes->arena, ctx->shard_folder, ".known-lock"),
                              ctx->job.target, &lock, err))
        return derived;
    bool ok = (derived = json_read_file(path, err)) ||
              ((derived = derive_known(causes, set, err)) &&
               compiler_watch_check(&context_judges(ctx)->watch, err) &&
               json_write_file(path, json_incref(derived), err));
    file_unlock(lock);
    if (!ok)
        json_decref(derived);
    return ok ? derived : NULL;
}

static bool load_set(Causes *causes, KnownSet *set, Error *err) {
    Arena *arena = causes->arena;
    uint64_t hash = SIGNATURE_REVISION;
    if (!keep_readable(causes, &set->kernels, &hash, err))
        return false;
    if (!set->kernels.count)
        return true;
    const char *digest = arena_printf(arena, "%s %" PRIx64, judge_runner_name(causes->judge), hash);
    const char *path = arena_printf(
        arena, "%s/known-%s.json", causes->ctx->shard_folder,
        context_finding_id(causes->ctx, arena, causes->judge, VERDICT_MISCOMPILE, digest));
    json_t *derived = read_or_derive(causes, set, path, err);
    for (uint32_t i = 0; derived && i < set->kernels.count; i++) {
        const KnownKernel *known = &set->kernels.items[i];
        BugSignature signature;
        if (signature_from_json(arena, json_array_get(json_object_get(derived, "kernels"), i),
                                &signature))
            cause_add_form(causes,
                           causes_add_known(causes, signature.verdict, known->name,
                                            known_entry_of_form(arena, known->path)),
                           &signature);
    }
    bool ok = derived != NULL;
    json_decref(derived);
    return ok;
}

bool known_load(Causes *causes, Error *err) {
    const CampaignOptions *options = causes->ctx->options;
    const Target *target = judge_target(causes->judge);
    KnownSet own = {0};
    if (!options->ignores_known && !list_catalogue(causes, &own.kernels, err))
        return false;
    LIST_EACH(known, &options->known) {
        LIST_PUSH(causes->arena, &own.kernels, *known);
    }
    bool ok = load_set(causes, &own, err);
    if (options->ignores_known || !target_uses_llvm(target) || target->noopt)
        return ok;
    for (const TargetKind *kind = target_kinds; ok && kind < target_kinds + target_kind_count;
         kind++) {
        KnownSet other = {.other_kind = kind};
        ok =
            kind == target->kind || kind->compiler != TESTS_LLVM ||
            (list_folder(causes, kind->name, &other.kernels, err) && load_set(causes, &other, err));
    }
    return ok;
}
