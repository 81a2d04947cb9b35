#include "campaign/triage/dedup.h"

#include "reducer/signature.h"

/* Until a crash has this many forms, a kernel that its patterns do not explain gives it another. */
enum { ENOUGH_CRASH_FORMS = 4 };

/* If the probe's kernel agrees, `*result` becomes `cause`. */
typedef struct DedupProbe {
    Cause **result;
    Cause *cause;
} DedupProbe;

typedef struct ProbeBatch {
    Arena *arena;
    LIST(DedupProbe) probes;
    LIST(Kernel) kernels;
} ProbeBatch;

static void add_probe(ProbeBatch *batch, IndexedKernel *indexed, const PatternList *patterns,
                      DedupProbe probe) {
    LIST_PUSH(batch->arena, &batch->probes, probe);
    LIST_PUSH(batch->arena, &batch->kernels, neutralise_patterns(indexed, patterns, batch->arena));
}

/* The first probe that agrees wins. */
static bool run_probes(ProbeBatch *batch, Judge *judge, Error *err) {
    Judgement *judgements = ARENA_ARRAY(batch->arena, Judgement, batch->kernels.count);
    bool ok = judge_kernels(judge, batch->arena, batch->kernels.items, batch->kernels.count,
                            JUDGE_ORDERS, judgements, err);
    for (uint32_t i = batch->probes.count; ok && i-- > 0;)
        if (verdict_matches(judgements[i].verdict))
            *batch->probes.items[i].result = batch->probes.items[i].cause;
    arena_free(batch->arena);
    *batch = (ProbeBatch){batch->arena};
    return ok;
}

/* A pattern that is seldom seen, or that often hits, explains more by being there. */
static bool is_likelier(const Cause *a, const Cause *b) {
    return (a->hits + 1) * (b->sample_matches + 1) > (b->hits + 1) * (a->sample_matches + 1);
}

static uint32_t count_forms_with(const Cause *cause, const char *message) {
    uint32_t count = 0;
    LIST_EACH(form, &cause->forms) {
        count += message ? symptoms_have(&form->symptoms, ASPECT_MESSAGE, message)
                         : verdict_blames_code(form->verdict);
    }
    return count;
}

/* NULL for wrong code. */
static const char *message_of(Arena *arena, const PendingFinding *pending) {
    return verdict_blames_code(pending->stored.verdict)
               ? NULL
               : crash_signature(arena, pending->stored.detail);
}

/* For a compiler that hangs, nothing but the message can be afforded. */
static Cause *find_by_message(const Causes *causes, const PendingFinding *pending) {
    const char *message = message_of(causes->arena, pending);
    uint32_t enough = pending->stored.verdict == VERDICT_COMPILER_CRASH ? ENOUGH_CRASH_FORMS : 1;
    LIST_EACH(cause, &causes->list) {
        if (message && count_forms_with(*cause, message) >= enough)
            return *cause;
    }
    return NULL;
}

/* Sets `present`, and says whether the kernel matches more patterns than before. */
static bool find_present(const Causes *causes, PendingFinding *pending) {
    uint32_t before = pending->pattern_count;
    const char *message = message_of(causes->arena, pending);
    pending->present.count = pending->pattern_count = 0;
    LIST_EACH(cause, &causes->list) {
        if (!count_forms_with(*cause, message))
            continue;
        uint32_t found = 0, at = 0;
        LIST_EACH(pattern, &(*cause)->rare) {
            found += pattern_find(pattern, &pending->indexed.match_index).count > 0;
        }
        while (at < pending->present.count && !is_likelier(*cause, pending->present.items[at]))
            at++;
        if (found)
            LIST_INSERT(causes->arena, &pending->present, at, *cause);
        pending->pattern_count += found;
    }
    return pending->pattern_count > before;
}

PatternList dedup_present_patterns(const PendingFinding *pending, Arena *arena) {
    PatternList patterns = {0};
    LIST_EACH(cause, &pending->present) {
        LIST_EACH(pattern, &(*cause)->rare) {
            if (pattern_find(pattern, &pending->indexed.match_index).count)
                LIST_PUSH(arena, &patterns, *pattern);
        }
    }
    return patterns;
}

/* First the likeliest cause alone, then all together, and if that fixes it, each of the others.
 * What only several together fix goes to the likeliest. */
bool dedup_pending(const Causes *causes, PendingFinding *const *findings, uint32_t count,
                   Error *err) {
    Arena scratch = {0};
    ProbeBatch batch = {&scratch};
    LIST(PendingFinding *) open = {0};
    for (uint32_t i = 0; i < count; i++) {
        PendingFinding *pending = findings[i];
        pending->cause = pending->cause ? pending->cause : find_by_message(causes, pending);
        if (pending->cause || !find_present(causes, pending))
            continue;
        Cause *likeliest = pending->present.items[0];
        add_probe(&batch, &pending->indexed, &likeliest->rare,
                  (DedupProbe){&pending->cause, likeliest});
        if (pending->present.count > 1)
            LIST_PUSH(causes->arena, &open, pending);
    }
    if (!run_probes(&batch, causes->judge, err))
        return false;
    for (uint32_t i = open.count; i-- > 0;) {
        PendingFinding *pending = open.items[i];
        PatternList all = dedup_present_patterns(pending, &scratch);
        if (pending->cause)
            LIST_REMOVE(&open, i);
        else
            add_probe(&batch, &pending->indexed, &all,
                      (DedupProbe){&pending->cause, pending->present.items[0]});
    }
    if (!run_probes(&batch, causes->judge, err))
        return false;
    LIST_EACH(each, &open) {
        PendingFinding *pending = *each;
        for (uint32_t i = 1; pending->cause && i < pending->present.count; i++)
            add_probe(&batch, &pending->indexed, &pending->present.items[i]->rare,
                      (DedupProbe){&pending->cause, pending->present.items[i]});
    }
    return run_probes(&batch, causes->judge, err);
}
