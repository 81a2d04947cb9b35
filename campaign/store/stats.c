#include "campaign/store/stats.h"

#include <string.h>

#include "core/base/text.h"

/* Reasons quote compilers, so there is no end to them; the rest are lumped together. */
enum { MAX_REASONS = 200 };
#define OTHER_REASONS "other reasons"

static const char *keep(Stats *stats, const char *text) {
    return text ? arena_string(&stats->arena, text) : NULL;
}

static void add_counts(Series *sum, const Series *series) {
    sum->kernels += series->kernels;
    sum->instructions += series->instructions;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sum->verdicts[verdict] += series->verdicts[verdict];
}

static Series *find_series(const Stats *stats, const Series *series) {
    LIST_EACH(old, &stats->series) {
        if (string_equal(old->target, series->target) &&
            string_equal(old->compiler, series->compiler) &&
            string_equal(old->runner, series->runner) &&
            old->is_second_opinion == series->is_second_opinion)
            return old;
    }
    return NULL;
}

void stats_add_series(Stats *stats, const Series *series) {
    Series *old = find_series(stats, series);
    if (old) {
        add_counts(old, series);
        return;
    }
    Series copy = *series;
    copy.target = keep(stats, series->target);
    copy.compiler = keep(stats, series->compiler);
    copy.runner = keep(stats, series->runner);
    LIST_PUSH(&stats->arena, &stats->series, copy);
}

/* The index cannot forget an id, so one that it finds may since have gone. */
FindingSummary *stats_find_finding(const Stats *stats, const char *id) {
    uint32_t index;
    bool is_there = map_find(&stats->findings_by_id, id, strlen(id), &index) &&
                    index < stats->findings.count &&
                    string_equal(stats->findings.items[index].id, id);
    return is_there ? &stats->findings.items[index] : NULL;
}

static int compare_texts(const char *a, const char *b) {
    return a && b ? strcmp(a, b) : !a - !b;
}

int finding_compare_copies(const FindingSummary *a, const FindingSummary *b) {
    const int orders[] = {
        a->is_pending - b->is_pending,
        (int)b->evidence - (int)a->evidence,
        !a->versions.count - !b->versions.count,
        (a->instructions > b->instructions) - (a->instructions < b->instructions),
        compare_texts(a->disputed, b->disputed),
        compare_texts(a->resembles, b->resembles),
        versions_compare(&a->versions, &b->versions),
        compare_texts(a->detail, b->detail),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static FindingSummary keep_finding(Stats *stats, FindingSummary copy) {
    const char **strings[] = {&copy.id,          &copy.target,    &copy.compiler,    &copy.detail,
                              &copy.known,       &copy.disputed,  &copy.suspect_gpu, &copy.caveat,
                              &copy.kernel,      &copy.cause,     &copy.culprit,     &copy.title,
                              &copy.instruction, &copy.resembles, &copy.reach.needs};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = keep(stats, *strings[i]);
    copy.versions = versions_copy(&stats->arena, &copy.versions);
    copy.entry = (KnownEntry){0};
    copy.files = (StringList){0};
    return copy;
}

void stats_add_finding(Stats *stats, const FindingSummary *finding) {
    FindingSummary *old = stats_find_finding(stats, finding->id);
    if (!old) {
        FindingSummary copy = keep_finding(stats, *finding);
        map_put(&stats->arena, &stats->findings_by_id, copy.id, strlen(copy.id),
                stats->findings.count);
        LIST_PUSH(&stats->arena, &stats->findings, copy);
        return;
    }
    FindingSummary both =
        finding_compare_copies(finding, old) < 0 ? keep_finding(stats, *finding) : *old;
    both.hits = old->hits + finding->hits;
    both.found_at = MIN_OF(old->found_at, finding->found_at);
    both.found_after = MIN_OF(old->found_after, finding->found_after);
    *old = both;
}

void stats_resolve(Stats *stats, const char *id, const char *cause) {
    LIST_PUSH(&stats->arena, &stats->resolved, (Resolution){keep(stats, id), keep(stats, cause)});
}

void stats_index_findings(Stats *stats) {
    for (uint32_t i = 0; i < stats->findings.count; i++) {
        const char *id = stats->findings.items[i].id;
        map_put(&stats->arena, &stats->findings_by_id, id, strlen(id), i);
    }
}

void stats_drop_finding(Stats *stats, const char *id) {
    FindingSummary *finding = stats_find_finding(stats, id);
    if (!finding)
        return;
    *finding = stats->findings.items[--stats->findings.count];
    map_put(&stats->arena, &stats->findings_by_id, finding->id, strlen(finding->id),
            (uint32_t)(finding - stats->findings.items));
}

static Undecided *find_undecided(const Stats *stats, const Undecided *undecided) {
    LIST_EACH(old, &stats->undecided) {
        if (old->verdict == undecided->verdict && string_equal(old->reason, undecided->reason) &&
            string_equal(old->target, undecided->target))
            return old;
    }
    return NULL;
}

void stats_add_undecided(Stats *stats, const Undecided *undecided) {
    Undecided *old = find_undecided(stats, undecided);
    if (old) {
        old->count += undecided->count;
        return;
    }
    Undecided copy = *undecided;
    if (stats->undecided.count >= MAX_REASONS && !string_equal(copy.reason, OTHER_REASONS)) {
        copy.reason = OTHER_REASONS;
        stats_add_undecided(stats, &copy);
        return;
    }
    copy.target = keep(stats, copy.target);
    copy.reason = keep(stats, copy.reason);
    LIST_PUSH(&stats->arena, &stats->undecided, copy);
}

void stats_add_costs(Stats *stats, const Stats *other) {
    stats->cpu.total += other->cpu.total;
    stats->cpu.tools += other->cpu.tools;
    stats->cpu.triage += other->cpu.triage;
    stats->worker_peak_bytes = MAX_OF(stats->worker_peak_bytes, other->worker_peak_bytes);
}

void stats_add_results(Stats *stats, const Stats *other) {
    LIST_EACH(finding, &other->findings) {
        stats_add_finding(stats, finding);
    }
    LIST_EACH(undecided, &other->undecided) {
        stats_add_undecided(stats, undecided);
    }
}

void stats_add(Stats *stats, const Stats *other) {
    stats_add_costs(stats, other);
    LIST_EACH(series, &other->series) {
        stats_add_series(stats, series);
    }
    LIST_EACH(resolution, &other->resolved) {
        stats_drop_finding(stats, resolution->id);
        stats_resolve(stats, resolution->id, resolution->cause);
    }
    stats_add_results(stats, other);
}

void stats_add_repeats(Stats *stats, const Stats *other) {
    LIST_EACH(finding, &other->findings) {
        const FindingSummary *old = stats_find_finding(stats, finding->id);
        FindingSummary further = *finding;
        further.hits -= old ? MIN_OF(old->hits, finding->hits) : 0;
        stats_add_finding(stats, &further);
    }
    LIST_EACH(undecided, &other->undecided) {
        const Undecided *old = find_undecided(stats, undecided);
        Undecided further = *undecided;
        further.count -= old ? MIN_OF(old->count, undecided->count) : 0;
        stats_add_undecided(stats, &further);
    }
}

void stats_free(Stats *stats) {
    arena_free(&stats->arena);
    *stats = (Stats){0};
}

bool stats_includes(const Stats *stats, const Stats *other) {
    LIST_EACH(series, &other->series) {
        const Series *own = find_series(stats, series);
        if (!own || own->kernels < series->kernels)
            return false;
    }
    LIST_EACH(finding, &other->findings) {
        const FindingSummary *own = stats_find_finding(stats, finding->id);
        if (!own || own->hits < finding->hits)
            return false;
    }
    return true;
}

uint32_t stats_pending(const Stats *stats) {
    uint32_t pending = 0;
    LIST_EACH(finding, &stats->findings) {
        pending += finding->is_pending;
    }
    return pending;
}

Series stats_total(const Stats *stats) {
    Series total = {0};
    LIST_EACH(series, &stats->series) {
        if (!series->is_second_opinion)
            add_counts(&total, series);
    }
    return total;
}

uint64_t series_divergences(const Series *series) {
    uint64_t divergences = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        divergences += verdict_blames_compiler(verdict) ? series->verdicts[verdict] : 0;
    return divergences;
}

uint64_t series_undecided(const Series *series) {
    return series->kernels - series->verdicts[VERDICT_AGREE] - series_divergences(series);
}
