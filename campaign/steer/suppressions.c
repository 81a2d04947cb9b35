#include "campaign/steer/suppressions.h"

#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "campaign/triage/cause_store.h"
#include "core/base/file.h"

static bool avoids(const WorkerContext *ctx) {
    return !ctx->options->skips_triage && !ctx->options->repeats_causes;
}

static const char *path_of(const WorkerContext *ctx, Arena *arena, const char *name) {
    return arena_printf(arena, "%s/avoid/%s", ctx->shard_folder, name);
}

/* A resumed campaign may have another compiler, or have changed its mind about what is known. */
static const char *latest_path(const WorkerContext *ctx, const Judge *judge, Arena *arena) {
    const char *known =
        arena_printf(arena, "%s and %u more", ctx->options->ignores_known ? "no known" : "known",
                     ctx->options->known.count);
    const char *id = context_finding_id(ctx, arena, judge, VERDICT_MISCOMPILE, known);
    return path_of(ctx, arena, arena_printf(arena, "latest-%s.json", id));
}

static json_t *suppressions_json(const Causes *causes) {
    json_t *patterns = json_array();
    LIST_EACH(cause, &causes->list) {
        LIST_EACH(pattern, &(*cause)->rare) {
            json_t *entry = signature_pattern_json(
                &(BugSignature){(*cause)->forms.items[0].title, true, *pattern});
            json_object_set_new(entry, "finding", json_text((*cause)->id));
            json_object_set_new(entry, "known", json_text((*cause)->known));
            json_array_append_new(patterns, entry);
        }
    }
    json_t *suppressions = json_pack(
        "{s:i, s:o, s:o, s:o}", "format", CAMPAIGN_FORMAT, "target",
        json_text(target_portable_name(causes->arena, judge_target(causes->judge))), "compiler",
        json_text(context_judges(causes->ctx)->compiler), "patterns", patterns);
    char *text = json_dumps(suppressions, JSON_COMPACT);
    json_object_set_new(suppressions, "id", json_hash(XXH3_64bits(text, strlen(text))));
    free(text);
    return suppressions;
}

bool suppressions_update(const WorkerContext *ctx, Judge *judge, Error *err) {
    Arena arena = {0};
    Causes causes;
    if (!avoids(ctx))
        return true;
    bool ok = folder_create(path_of(ctx, &arena, ""), err) &&
              causes_load(&arena, ctx, judge, &causes, err) &&
              compiler_watch_check_files(&context_judges(ctx)->watch, err);
    if (ok) {
        json_t *suppressions = suppressions_json(&causes);
        const char *path =
            path_of(ctx, &arena,
                    arena_printf(&arena, "%s.json", json_member_text(&arena, suppressions, "id")));
        ok = (file_exists(path) || json_write_file(path, json_incref(suppressions), err)) &&
             json_write_file(latest_path(ctx, judge, &arena), json_incref(suppressions), err);
        json_decref(suppressions);
    }
    arena_free(&arena);
    return ok;
}

bool suppressions_ensure(const WorkerContext *ctx, Judge *judge, Error *err) {
    Arena arena = {0};
    bool exists = file_exists(latest_path(ctx, judge, &arena));
    arena_free(&arena);
    return exists || suppressions_update(ctx, judge, err);
}

static bool log_batch(const WorkerContext *ctx, Arena *arena, const json_t *suppressions,
                      Error *err) {
    const Job *job = &ctx->job;
    json_t *entry =
        json_pack("{s:I, s:[I, I], s:O?}", "target", (json_int_t)job->target, "positions",
                  (json_int_t)job->positions.start, (json_int_t)job->positions.end, "chart",
                  json_object_get(suppressions, "id"));
    char *text = json_dumps(entry, JSON_COMPACT);
    Bytes line = bytes_of_string(arena_printf(arena, "%s\n", text));
    free(text);
    json_decref(entry);
    return file_append(path_of(ctx, arena, "batches.jsonl"), line, err);
}

/* A file that cannot be read is like none: the next triage writes it again. */
bool suppressions_read(const WorkerContext *ctx, const Judge *judge, Arena *arena,
                       Avoidance *avoidance, Error *err) {
    Error ignored;
    *avoidance = (Avoidance){0};
    json_t *suppressions =
        avoids(ctx) ? json_read_file(latest_path(ctx, judge, arena), &ignored) : NULL;
    const json_t *entry;
    JSON_EACH(entry, json_object_get(suppressions, "patterns")) {
        BugSignature signature;
        if (signature_from_json(arena, entry, &signature) && signature.has_pattern)
            avoidance_add(arena, avoidance, &signature.pattern);
    }
    bool ok = !suppressions || log_batch(ctx, arena, suppressions, err);
    json_decref(suppressions);
    return ok;
}
