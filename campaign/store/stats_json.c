/* Stats as JSON; stats.h declares it. */
#include "campaign/store/stats.h"

static json_t *verdicts_json(const Series *series) {
    json_t *counts = json_object();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (series->verdicts[verdict])
            json_object_set_new(counts, verdict_name(verdict),
                                json_integer((json_int_t)series->verdicts[verdict]));
    return counts;
}

static void set_counts(json_t *object, const Series *series) {
    json_object_set_new(object, "kernels", json_integer((json_int_t)series->kernels));
    json_object_set_new(object, "instructions", json_integer((json_int_t)series->instructions));
    json_object_set_new(object, "verdicts", verdicts_json(series));
}

static json_t *series_json(const Series *series) {
    json_t *object =
        json_pack("{s:o, s:o, s:o, s:b}", "target", json_text(series->target), "compiler",
                  json_text(series->compiler), "runner", json_text(series->runner),
                  "second_opinion", series->is_second_opinion);
    set_counts(object, series);
    return object;
}

static json_t *finding_json(const FindingSummary *finding) {
    json_t *object = json_pack(
        "{s:o, s:o, s:o, s:s, s:o, s:I, s:o, s:o, s:I, s:o, s:I, s:f, s:o, s:b, s:o, s:o, s:o, "
        "s:o, s:o}",
        "id", json_text(finding->id), "target", json_text(finding->target), "compiler",
        json_text(finding->compiler), "verdict", verdict_name(finding->verdict), "evidence",
        json_text(evidence_name(finding->evidence)), "hits", (json_int_t)finding->hits, "known",
        json_text(finding->known), "kernel", json_text(finding->kernel), "instructions",
        (json_int_t)finding->instructions, "detail", json_text(finding->detail), "found_at",
        (json_int_t)finding->found_at, "found_after", finding->found_after, "suspect_gpu",
        json_text(finding->suspect_gpu), "pending", finding->is_pending, "cause",
        json_text(finding->cause), "culprit", json_text(finding->culprit), "caveat",
        json_text(finding->caveat), "disputed", json_text(finding->disputed), "versions",
        versions_to_json(&finding->versions));
    json_object_set_new(object, "title", json_text(finding->title));
    json_object_set_new(object, "resembles", json_text(finding->resembles));
    json_object_set_new(object, "instruction", json_text(finding->instruction));
    reach_to_json(finding->reach, object);
    return object;
}

static json_t *undecided_json(const Undecided *undecided) {
    return json_pack("{s:o, s:s, s:o, s:I, s:o}", "target", json_text(undecided->target), "verdict",
                     verdict_name(undecided->verdict), "reason", json_text(undecided->reason),
                     "count", (json_int_t)undecided->count, "seed", json_wide(undecided->seed));
}

static void set_resolved(json_t *object, const Stats *stats) {
    json_t *ids = json_array(), *causes = json_object();
    LIST_EACH(resolution, &stats->resolved) {
        json_array_append_new(ids, json_text(resolution->id));
        json_object_set_new(causes, resolution->id, json_text(resolution->cause));
    }
    json_object_set_new(object, "resolved", ids);
    json_object_set_new(object, "filed_under", causes);
}

void stats_to_json(const Stats *stats, json_t *object) {
    Series total = stats_total(stats);
    set_counts(object, &total);
    json_object_set_new(object, "cpu_seconds",
                        json_pack("{s:f, s:f, s:f}", "total", stats->cpu.total, "tools",
                                  stats->cpu.tools, "triage", stats->cpu.triage));
    json_object_set_new(object, "worker_peak_bytes",
                        json_integer((json_int_t)stats->worker_peak_bytes));
    json_t *all_series = json_array(), *findings = json_array(), *all_undecided = json_array();
    LIST_EACH(series, &stats->series) {
        json_array_append_new(all_series, series_json(series));
    }
    LIST_EACH(finding, &stats->findings) {
        json_array_append_new(findings, finding_json(finding));
    }
    LIST_EACH(undecided, &stats->undecided) {
        json_array_append_new(all_undecided, undecided_json(undecided));
    }
    json_object_set_new(object, "series", all_series);
    json_object_set_new(object, "findings", findings);
    json_object_set_new(object, "undecided", all_undecided);
    if (stats->resolved.count)
        set_resolved(object, stats);
}

/* Borrowed: a Stats copies what it keeps. */
static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static bool verdict_at(const json_t *object, Verdict *verdict) {
    const char *name = text_at(object, "verdict");
    return name && verdict_parse(name, verdict);
}

static bool add_series(Stats *stats, const json_t *object) {
    Series series = {
        .target = text_at(object, "target"),
        .compiler = text_at(object, "compiler"),
        .runner = text_at(object, "runner"),
        .is_second_opinion = json_is_true(json_object_get(object, "second_opinion")),
        .kernels = json_member_count(object, "kernels"),
        .instructions = json_member_count(object, "instructions"),
    };
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        series.verdicts[verdict] =
            json_member_count(json_object_get(object, "verdicts"), verdict_name(verdict));
    if (!series.target || !series.compiler || !series.runner)
        return false;
    stats_add_series(stats, &series);
    return true;
}

static bool add_finding(Stats *stats, const json_t *object) {
    FindingSummary finding = {
        .id = text_at(object, "id"),
        .target = text_at(object, "target"),
        .compiler = text_at(object, "compiler"),
        .detail = text_at(object, "detail"),
        .known = text_at(object, "known"),
        .disputed = text_at(object, "disputed"),
        .caveat = text_at(object, "caveat"),
        .cause = text_at(object, "cause"),
        .title = text_at(object, "title"),
        .resembles = text_at(object, "resembles"),
        .instruction = text_at(object, "instruction"),
        .reach = reach_from_json(object),
        .culprit = text_at(object, "culprit"),
        .suspect_gpu = text_at(object, "suspect_gpu"),
        .kernel = text_at(object, "kernel"),
        .is_pending = json_is_true(json_object_get(object, "pending")),
        .hits = json_member_count(object, "hits"),
        .instructions = json_member_count(object, "instructions"),
        .found_at = json_member_count(object, "found_at"),
        .found_after = json_number_value(json_object_get(object, "found_after")),
    };
    const char *evidence = text_at(object, "evidence");
    if (!finding.id || !finding.kernel || !finding.target || !finding.compiler ||
        !verdict_at(object, &finding.verdict) || !evidence ||
        !evidence_parse(evidence, &finding.evidence))
        return false;
    Arena scratch = {0};
    finding.versions = versions_from_json(&scratch, json_object_get(object, "versions"));
    stats_add_finding(stats, &finding);
    arena_free(&scratch);
    return true;
}

static bool add_undecided(Stats *stats, const json_t *object) {
    Undecided undecided = {.target = text_at(object, "target"),
                           .reason = text_at(object, "reason"),
                           .count = json_member_count(object, "count")};
    if (!undecided.target || !undecided.reason || !verdict_at(object, &undecided.verdict) ||
        !json_member_wide(object, "seed", &undecided.seed))
        return false;
    stats_add_undecided(stats, &undecided);
    return true;
}

bool stats_add_json(Stats *stats, const json_t *object) {
    static const struct {
        const char *key;
        bool (*add)(Stats *stats, const json_t *object);
    } lists[] = {{"series", add_series}, {"findings", add_finding}, {"undecided", add_undecided}};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const json_t *list = json_object_get(object, lists[i].key), *item;
        if (!json_is_array(list))
            return false;
        JSON_EACH(item, list) {
            if (!lists[i].add(stats, item))
                return false;
        }
    }
    const json_t *resolved;
    JSON_EACH(resolved, json_object_get(object, "resolved")) {
        const char *id = json_string_value(resolved);
        if (!id)
            return false;
        stats_resolve(stats, id, text_at(json_object_get(object, "filed_under"), id));
    }
    uint64_t peak = json_member_count(object, "worker_peak_bytes");
    stats->worker_peak_bytes = MAX_OF(stats->worker_peak_bytes, peak);
    const json_t *cpu = json_object_get(object, "cpu_seconds");
    stats->cpu.total += json_number_value(json_object_get(cpu, "total"));
    stats->cpu.tools += json_number_value(json_object_get(cpu, "tools"));
    stats->cpu.triage += json_number_value(json_object_get(cpu, "triage"));
    return true;
}
