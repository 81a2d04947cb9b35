#include "campaign/store/stats.h"

#include <string.h>

#include "core/base/text.h"

/* Reasons quote compilers, so there is no end to them; the rest are lumped together. */
enum { MAX_REASONS = 200 };
#define OTHER_REASONS "other reasons"

static const char *keep(Tally *tally, const char *text) {
    return text ? arena_string(&tally->arena, text) : NULL;
}

static void add_counts(Series *sum, const Series *series) {
    sum->kernels += series->kernels;
    sum->instructions += series->instructions;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sum->verdicts[verdict] += series->verdicts[verdict];
}

static Series *find_series(const Tally *tally, const Series *series) {
    LIST_EACH(old, &tally->series) {
        if (string_equal(old->target, series->target) &&
            string_equal(old->compiler, series->compiler) &&
            string_equal(old->runner, series->runner) &&
            old->is_second_opinion == series->is_second_opinion)
            return old;
    }
    return NULL;
}

void tally_add_series(Tally *tally, const Series *series) {
    Series *old = find_series(tally, series);
    if (old) {
        add_counts(old, series);
        return;
    }
    Series copy = *series;
    copy.target = keep(tally, series->target);
    copy.compiler = keep(tally, series->compiler);
    copy.runner = keep(tally, series->runner);
    LIST_PUSH(&tally->arena, &tally->series, copy);
}

/* The index cannot forget an id, so one that it finds may since have gone. */
FindingSummary *tally_find_finding(const Tally *tally, const char *id) {
    uint32_t index;
    bool is_there = map_find(&tally->findings_by_id, id, strlen(id), &index) &&
                    index < tally->findings.count &&
                    string_equal(tally->findings.items[index].id, id);
    return is_there ? &tally->findings.items[index] : NULL;
}

static int compare_texts(const char *a, const char *b) {
    return a && b ? strcmp(a, b) : !a - !b;
}

int finding_compare_accounts(const FindingSummary *a, const FindingSummary *b) {
    const int orders[] = {
        a->is_pending - b->is_pending,
        (int)b->evidence - (int)a->evidence,
        (a->instructions > b->instructions) - (a->instructions < b->instructions),
        compare_texts(a->disputed, b->disputed),
        compare_texts(a->detail, b->detail),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static FindingSummary keep_finding(Tally *tally, FindingSummary copy) {
    const char **strings[] = {&copy.id,     &copy.target,   &copy.compiler,    &copy.detail,
                              &copy.known,  &copy.disputed, &copy.suspect_gpu, &copy.caveat,
                              &copy.kernel, &copy.cause,    &copy.culprit};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = keep(tally, *strings[i]);
    return copy;
}

void tally_add_finding(Tally *tally, const FindingSummary *finding) {
    FindingSummary *old = tally_find_finding(tally, finding->id);
    if (!old) {
        FindingSummary copy = keep_finding(tally, *finding);
        map_put(&tally->arena, &tally->findings_by_id, copy.id, strlen(copy.id),
                tally->findings.count);
        LIST_PUSH(&tally->arena, &tally->findings, copy);
        return;
    }
    FindingSummary both =
        finding_compare_accounts(finding, old) < 0 ? keep_finding(tally, *finding) : *old;
    both.hits = old->hits + finding->hits;
    both.found_at = MIN_OF(old->found_at, finding->found_at);
    both.found_after = MIN_OF(old->found_after, finding->found_after);
    *old = both;
}

void tally_resolve(Tally *tally, const char *id) {
    LIST_PUSH(&tally->arena, &tally->resolved, keep(tally, id));
}

void tally_index_findings(Tally *tally) {
    for (uint32_t i = 0; i < tally->findings.count; i++) {
        const char *id = tally->findings.items[i].id;
        map_put(&tally->arena, &tally->findings_by_id, id, strlen(id), i);
    }
}

void tally_drop_finding(Tally *tally, const char *id) {
    FindingSummary *finding = tally_find_finding(tally, id);
    if (!finding)
        return;
    *finding = tally->findings.items[--tally->findings.count];
    map_put(&tally->arena, &tally->findings_by_id, finding->id, strlen(finding->id),
            (uint32_t)(finding - tally->findings.items));
}

static Undecided *find_undecided(const Tally *tally, const Undecided *undecided) {
    LIST_EACH(old, &tally->undecided) {
        if (old->verdict == undecided->verdict && string_equal(old->reason, undecided->reason) &&
            string_equal(old->target, undecided->target))
            return old;
    }
    return NULL;
}

void tally_add_undecided(Tally *tally, const Undecided *undecided) {
    Undecided *old = find_undecided(tally, undecided);
    if (old) {
        old->count += undecided->count;
        return;
    }
    Undecided copy = *undecided;
    if (tally->undecided.count >= MAX_REASONS && !string_equal(copy.reason, OTHER_REASONS)) {
        copy.reason = OTHER_REASONS;
        tally_add_undecided(tally, &copy);
        return;
    }
    copy.target = keep(tally, copy.target);
    copy.reason = keep(tally, copy.reason);
    LIST_PUSH(&tally->arena, &tally->undecided, copy);
}

void tally_add_costs(Tally *tally, const Tally *other) {
    tally->cpu.total += other->cpu.total;
    tally->cpu.tools += other->cpu.tools;
    tally->cpu.triage += other->cpu.triage;
    tally->worker_peak_bytes = MAX_OF(tally->worker_peak_bytes, other->worker_peak_bytes);
}

void tally_add_results(Tally *tally, const Tally *other) {
    LIST_EACH(finding, &other->findings) {
        tally_add_finding(tally, finding);
    }
    LIST_EACH(undecided, &other->undecided) {
        tally_add_undecided(tally, undecided);
    }
}

void tally_add(Tally *tally, const Tally *other) {
    tally_add_costs(tally, other);
    LIST_EACH(series, &other->series) {
        tally_add_series(tally, series);
    }
    LIST_EACH(id, &other->resolved) {
        tally_drop_finding(tally, *id);
        tally_resolve(tally, *id);
    }
    tally_add_results(tally, other);
}

void tally_add_repeats(Tally *tally, const Tally *other) {
    LIST_EACH(finding, &other->findings) {
        const FindingSummary *old = tally_find_finding(tally, finding->id);
        FindingSummary further = *finding;
        further.hits -= old ? MIN_OF(old->hits, finding->hits) : 0;
        tally_add_finding(tally, &further);
    }
    LIST_EACH(undecided, &other->undecided) {
        const Undecided *old = find_undecided(tally, undecided);
        Undecided further = *undecided;
        further.count -= old ? MIN_OF(old->count, undecided->count) : 0;
        tally_add_undecided(tally, &further);
    }
}

void tally_free(Tally *tally) {
    arena_free(&tally->arena);
    *tally = (Tally){0};
}

bool tally_includes(const Tally *tally, const Tally *other) {
    LIST_EACH(series, &other->series) {
        const Series *own = find_series(tally, series);
        if (!own || own->kernels < series->kernels)
            return false;
    }
    LIST_EACH(finding, &other->findings) {
        const FindingSummary *own = tally_find_finding(tally, finding->id);
        if (!own || own->hits < finding->hits)
            return false;
    }
    return true;
}

uint32_t tally_pending(const Tally *tally) {
    uint32_t pending = 0;
    LIST_EACH(finding, &tally->findings) {
        pending += finding->is_pending;
    }
    return pending;
}

Series tally_total(const Tally *tally) {
    Series total = {0};
    LIST_EACH(series, &tally->series) {
        if (!series->is_second_opinion)
            add_counts(&total, series);
    }
    return total;
}

uint64_t series_faults(const Series *series) {
    uint64_t faults = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        faults += verdict_blames_compiler(verdict) ? series->verdicts[verdict] : 0;
    return faults;
}

uint64_t series_undecided(const Series *series) {
    return series->kernels - series->verdicts[VERDICT_AGREE] - series_faults(series);
}
