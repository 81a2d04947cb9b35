#include "campaign/store/finding.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include <xxhash.h>

#include "campaign/store/manifest.h"
#include "core/base/file.h"
#include "core/base/version.h"
#include "core/ir/cxx/cxx.h"
#include "core/program/launch_flags.h"
#include "oracle/judge/result_json.h"
#include "runners/compilers/frontend/frontend.h"

#define FINDINGS_FOLDER "findings"

static json_t *reruns_json(const char *gpu, Reruns reruns) {
    return json_pack("{s:o, s:I, s:I}", "gpu", json_text(gpu), "runs", (json_int_t)reruns.runs,
                     "failed", (json_int_t)reruns.failed);
}

static json_t *confirmation_json(const Confirmation *confirmation) {
    json_t *list = json_array();
    if (confirmation->reruns.runs)
        json_array_append_new(list, reruns_json(confirmation->gpu, confirmation->reruns));
    if (confirmation->second_gpu)
        json_array_append_new(list,
                              reruns_json(confirmation->second_gpu, confirmation->second_reruns));
    return list;
}

static const char *find_suspect_gpu(Arena *arena, const json_t *reruns) {
    const json_t *second = json_array_get(reruns, 1);
    return second && !json_member_count(second, "failed")
               ? json_member_text(arena, json_array_get(reruns, 0), "gpu")
               : NULL;
}

static json_t *finding_json(Arena *arena, const Finding *finding, const char *kernel_name) {
    const Launch *launch = &finding->kernel->launches.items[finding->judgement->launch];
    Text line = {0};
    launch_print(launch, &line);
    json_t *result = judgement_json(finding->judge, launch, finding->judgement);
    json_object_set_new(result, "compiler", json_text(finding->compiler));
    return json_pack("{s:i, s:s, s:s, s:o, s:o, s:o, s:I, s:s, s:s, s:I, s:o, s:o, s:o}", "format",
                     CAMPAIGN_FORMAT, "lanesmith", LANESMITH_VERSION, "id", finding->id, "target",
                     json_text(target_portable_name(arena, judge_target(finding->judge))),
                     "compiler_path", json_text(judge_compiler_path(finding->judge)), "seed",
                     json_wide(finding->seed), "found_at", (json_int_t)time(NULL), "kernel",
                     kernel_name, "launch", text_finish(&line, arena).data, "instructions",
                     (json_int_t)module_instr_count(finding->kernel->module), "reference",
                     reference_json(launch, &finding->judgement->expected), "result", result,
                     "reruns", confirmation_json(&finding->confirmation));
}

static json_t *with_triage(json_t *object, const Finding *finding, const char *shard) {
    json_object_update_new(
        object,
        json_pack("{s:o, s:b, s:o, s:o, s:o, s:o, s:o}", "shard", json_text(shard), "pending",
                  finding->is_pending, "cause", json_text(finding->cause), "known",
                  json_text(finding->known), "disputed", json_text(finding->disputed), "culprit",
                  json_text(finding->culprit), "versions", versions_to_json(&finding->versions)));
    json_object_set_new(object, "title", json_text(finding->title));
    json_object_set_new(object, "resembles", json_text(finding->resembles));
    json_object_set_new(object, "instruction", json_text(finding->instruction));
    reach_to_json(finding->reach, object);
    return object;
}

/* A pending finding is only on its way to triage, and needs none. */
static bool write_source(Arena *arena, const char *kernel_path, const Finding *finding,
                         Error *err) {
    const Target *target = judge_target(finding->judge);
    return !target->as_cxx || finding->is_pending ||
           file_replace(
               path_with_extension(arena, kernel_path, cxx_extension(target->arch.family)),
               judge_cxx_file(finding->judge, arena, finding->kernel, finding->judgement->launch),
               err);
}

const char *finding_source_path(Arena *arena, const char *kernel_path) {
    for (ArchFamily family = ARCH_NVIDIA; family <= ARCH_AMD; family++) {
        const char *path = path_with_extension(arena, kernel_path, cxx_extension(family));
        if (file_exists(path))
            return path;
    }
    return NULL;
}

static void append_without_launch_lines(const char *text, Text *out) {
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (!launch_comment_flags(text))
            text_append_bytes(out, text, length);
    }
}

Bytes finding_kernel_text(Arena *arena, const Judge *judge, const Kernel *kernel, uint32_t launch) {
    const char *target = target_comment_name(arena, judge_target(judge));
    Bytes given = kernel->source ? kernel->source->text : kernel->original;
    Text text = {0};
    if (given.size) {
        const Language *language = kernel->source ? &cxx_language : kernel->module->language;
        text_printf(&text, "%s " LAUNCH_MARK " -t %s ", language->comment, target);
        launch_print(&kernel->launches.items[launch], &text);
        text_append_char(&text, '\n');
        append_without_launch_lines(given.data, &text);
    } else {
        PrintOptions options = judge_print_options(judge);
        kernel_print(kernel, launch, target, &options, &text);
    }
    return text_finish(&text, arena);
}

static bool write_draft(Arena *arena, const char *draft, const char *shard, const Finding *finding,
                        Error *err) {
    const Kernel *kernel = finding->kernel;
    const char *extension = kernel->source ? cxx_extension(kernel->module->arch.family)
                                           : kernel->module->language->extension;
    const char *name =
        arena_printf(arena, "%s%s", finding->generated.size ? "reduced" : "kernel", extension);
    Bytes contents = finding_kernel_text(arena, finding->judge, kernel, finding->judgement->launch);
    return folder_create(draft, err) &&
           (!finding->generated.size ||
            file_replace(arena_printf(arena, "%s/kernel%s", draft, extension), finding->generated,
                         err)) &&
           file_replace(path_join(arena, draft, name), contents, err) &&
           write_source(arena, path_join(arena, draft, name), finding, err) &&
           json_write_file(path_join(arena, draft, FINDING_FILE),
                           with_triage(finding_json(arena, finding, name), finding, shard), err);
}

const char *findings_folder(Arena *arena, const char *campaign_folder) {
    return path_join(arena, campaign_folder, FINDINGS_FOLDER);
}

const char *finding_folder(Arena *arena, const char *campaign_folder, const char *id) {
    return path_join(arena, findings_folder(arena, campaign_folder), id);
}

const char *finding_relative_path(Arena *arena, const char *id, const char *name) {
    return arena_printf(arena, FINDINGS_FOLDER "/%s/%s", id, name);
}

bool finding_check_place(Arena *arena, const char *folder, Error *err) {
    const char *findings = path_folder(arena, folder);
    return !file_is_link(findings) || FAIL(err, "%s has become a symbolic link", findings);
}

bool finding_save(Arena *arena, const char *campaign_folder, const char *shard_folder,
                  const Finding *finding, Error *err) {
    const char *folder = finding_folder(arena, campaign_folder, finding->id);
    const char *draft = file_draft_in(arena, shard_folder);
    return finding_check_place(arena, folder, err) &&
           (is_finding_folder(arena, folder) ||
            (write_draft(arena, draft, path_name(shard_folder), finding, err) &&
             folder_publish(draft, folder, err)));
}

const char *finding_id(Arena *arena, const Judge *judge, Verdict verdict, const char *identity) {
    const Target *target = judge_target(judge);
    const char *all = arena_printf(arena, "%s %s %s", target_portable_name(arena, target),
                                   judge_compiler_version(judge), identity);
    return arena_printf(arena, "%s-%s-%012" PRIx64, target->kind->name, verdict_name(verdict),
                        XXH3_64bits(all, strlen(all)) >> 16);
}

FindingSummary finding_summary(Arena *arena, const char *id, const StoredFinding *stored) {
    return (FindingSummary){
        .id = id,
        .target = stored->target,
        .compiler = stored->compiler,
        .detail = stored->detail,
        .known = stored->known,
        .disputed = stored->disputed,
        .caveat = stored->caveat,
        .cause = stored->cause,
        .title = stored->title,
        .instruction = stored->instruction,
        .resembles = stored->resembles,
        .reach = stored->reach,
        .culprit = stored->culprit,
        .suspect_gpu = stored->suspect_gpu,
        .kernel = finding_relative_path(arena, id, path_name(stored->kernel_path)),
        .versions = stored->versions,
        .verdict = stored->verdict,
        .evidence = stored->evidence,
        .is_pending = stored->is_pending,
        .hits = 1,
        .instructions = stored->instructions,
        .found_at = stored->found_at,
    };
}

bool is_finding_folder(Arena *arena, const char *path) {
    const char *file = path_join(arena, path, FINDING_FILE);
    return file_exists(file) || file_is_link(file);
}

static bool finding_from_json(Arena *arena, const char *folder, const json_t *contents,
                              StoredFinding *finding) {
    const json_t *result = json_object_get(contents, "result");
    const char *kernel = json_member_text(arena, contents, "kernel");
    const char *verdict = json_member_text(arena, result, "verdict");
    const char *evidence = json_member_text(arena, result, "evidence");
    const char *id = json_member_text(arena, contents, "id");
    if (!kernel || !path_is_plain_name(kernel))
        return false;
    *finding = (StoredFinding){
        .id = id && path_is_plain_name(id) ? id : path_name(folder),
        .kernel_path = path_join(arena, folder, kernel),
        .target = json_member_text(arena, contents, "target"),
        .compiler = json_member_text(arena, result, "compiler"),
        .compiler_path = json_member_text(arena, contents, "compiler_path"),
        .runner = json_member_text(arena, result, "runner"),
        .known = json_member_text(arena, contents, "known"),
        .disputed = json_member_text(arena, contents, "disputed"),
        .caveat = json_member_text(arena, result, "caveat"),
        .shard = json_member_text(arena, contents, "shard"),
        .cause = json_member_text(arena, contents, "cause"),
        .title = json_member_text(arena, contents, "title"),
        .resembles = json_member_text(arena, contents, "resembles"),
        .instruction = json_member_text(arena, contents, "instruction"),
        .reach = {reach_from_json(contents).kind, json_member_text(arena, contents, "reach_needs")},
        .culprit = json_member_text(arena, contents, "culprit"),
        .is_pending = json_is_true(json_object_get(contents, "pending")),
        .detail = json_member_text(arena, result, "detail"),
        .suspect_gpu = find_suspect_gpu(arena, json_object_get(contents, "reruns")),
        .versions = versions_from_json(arena, json_object_get(contents, "versions")),
        .instructions = json_member_count(contents, "instructions"),
        .found_at = json_member_count(contents, "found_at"),
    };
    json_member_wide(contents, "seed", &finding->seed);
    return finding->target && finding->compiler && verdict &&
           verdict_parse(verdict, &finding->verdict) && evidence &&
           evidence_parse(evidence, &finding->evidence);
}

bool finding_read(Arena *arena, const char *folder, StoredFinding *finding, Error *err) {
    const char *path = path_join(arena, folder, FINDING_FILE);
    json_t *contents = folder_check_plain(folder, err) ? json_read_file(path, err) : NULL;
    bool ok =
        contents && check_format(contents, path, err) &&
        (finding_from_json(arena, folder, contents, finding) ||
         FAIL(err, "%s is damaged: it lacks a kernel in its folder, a target or a result", path));
    json_decref(contents);
    return ok;
}
