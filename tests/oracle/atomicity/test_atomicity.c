#include "oracle/atomicity/atomicity.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/test.h"

/* A log is written as words: KIND[.ORDERING][.SCOPE][.same][.shared][:SIZE[@OFFSET]][/THREAD].
 * An access is to 4 bytes at offset 0 unless it says otherwise, and a write changes them. */
static void apply_word(LoggedAccess *entry, const char *word) {
    static const char *const kinds[] = {"load", "store", "update", "cas", "fence"};
    bool known = false;
    for (unsigned i = 0; i < COUNT_OF(kinds); i++)
        if (string_equal(word, kinds[i]))
            entry->access.kind = (AccessKind)i, known = true;
    for (unsigned i = 0; i <= ORDER_SEQ_CST; i++)
        if (string_equal(word, ordering_name((Ordering)i)))
            entry->access.ordering = (Ordering)i, known = true;
    for (unsigned i = 0; i <= SCOPE_SYSTEM; i++)
        if (string_equal(word, scope_name((Scope)i)))
            entry->access.scope = (Scope)i, known = true;
    if (string_equal(word, "same"))
        entry->changed = false;
    else if (string_equal(word, "shared") || string_equal(word, "fence"))
        entry->buffer = NO_BUFFER;
    else
        REQUIRE(known);
}

static uint32_t take_number(char *text, char mark, uint32_t otherwise) {
    char *at = strchr(text, mark);
    if (!at)
        return otherwise;
    *at = '\0';
    return (uint32_t)strtoul(at + 1, NULL, 10);
}

static AccessLog log_of(const char *text) {
    AccessLog log = {0};
    char *rest = arena_string(test_arena(), text);
    for (char *item; (item = strtok_r(rest, " ", &rest));) {
        LoggedAccess entry = {.access = {.scope = SCOPE_SYSTEM, .where = log.count + 1},
                              .buffer = 1,
                              .changed = true};
        entry.thread = take_number(item, '/', 0);
        entry.offset = take_number(item, '@', 0);
        entry.access.size = take_number(item, ':', 4);
        for (char *word; (word = strtok_r(item, ".", &item));)
            apply_word(&entry, word);
        if (access_reads(&entry.access) && access_writes(&entry.access) &&
            !access_is_atomic(&entry.access))
            entry.access.ordering = ORDER_RELAXED;
        LIST_PUSH(test_arena(), &log, entry);
    }
    return log;
}

static const char *violation(AtomicityModel model, const char *source, const char *compiled) {
    AccessLog expected = log_of(source), actual = log_of(compiled);
    return atomicity_violation(test_arena(), &expected, &actual, model);
}

typedef struct Case {
    const char *source, *compiled;
    const char *alarm; /* a part of it, or NULL for none */
} Case;

static void check_cases(AtomicityModel model, const Case *cases, size_t count) {
    for (const Case *row = cases; row < cases + count; row++) {
        const char *found = violation(model, row->source, row->compiled);
        if (row->alarm ? !found || !strstr(found, row->alarm) : found != NULL)
            fail_msg("'%s' compiled to '%s' gave: %s", row->source, row->compiled,
                     found ? found : "no alarm");
    }
}

TEST(machine_code_of_any_target) {
    static const Case cases[] = {
        {"store.release:8", "store:8", NULL},
        {"store.release:8", "store store:4@4", "split"},
        {"load.acquire:8", "load load:4@4", "split"},
        {"load.unordered:8", "load:4@4", NULL},
        {"cas:8", "cas cas:4@4", "split"},
        {"store.relaxed:1@1", "load store", "widened"},
        {"update", "update:8", "widened"},
        {"update", "load store", "unlocked"},
        {"cas", "load store", "unlocked"},
        {"cas", "store", "unlocked"},
        {"update:1", "load:1 load:1 store:1", "unlocked"},
        /* A removed access, and one that a plain access explains. */
        {"store.unordered store:4@8", "store:4@8", NULL},
        {"store.unordered store:16", "store:16", NULL},
        {"store:8 store.release:8", "store store:4@4 store:8", NULL},
        {"load.relaxed load:4@4 load:8@8", "load load:16", NULL},
        {"store.unordered store.unordered:4@4", "store:8", NULL},
        /* An idempotent update, an unused exchange, and an update that the source spells out. */
        {"update.same", "load", NULL},
        {"update.same update", "load store", NULL},
        {"update", "store", NULL},
        {"load.relaxed update", "load store", NULL},
        {"load.relaxed store.relaxed", "load store", NULL},
        {"store.seq_cst", "update", NULL},
        /* Loops of compare-and-swap, with their seeds. */
        {"update", "load cas cas", NULL},
        {"update:16 load.acquire:16", "load:8 load:8@8 cas:16 cas:16", NULL},
        {"update.thread", "load store", NULL},
        {"store.release.thread:8", "store store:4@4", NULL},
        {"update:8 update", "update:8 update", NULL},
        {"update:2 update:2@2", "load cas", NULL},
    };
    check_cases(ATOMICITY_X86, cases, COUNT_OF(cases));
    check_cases(ATOMICITY_GPU_CODE, cases, COUNT_OF(cases));
}

TEST(x86_traces) {
    static const Case cases[] = {
        {"store.relaxed store.relaxed:4@4", "store:8", "widened"},
        {"load.relaxed:1", "load", "widened"},
        {"update:1", "load cas", "widened"},
        {"update:8", "update update:4@4", "split"},
        {"store update load", "store update load", NULL},
        {"store update load", "store load store load", "unlocked"},
        {"load.relaxed update store.release", "load load store store", "unlocked"},
        {"load:15 store:15 update:1@7", "load:8 load:8@7 store:8 store:8@7 update:1@7", NULL},
    };
    check_cases(ATOMICITY_X86, cases, COUNT_OF(cases));
}

TEST(gpu_code) {
    static const Case cases[] = {
        {"update:1@1", "load cas cas", NULL},
        {"update:2@2 load.relaxed:1", "update load:1", NULL},
        {"update:8", "update update:4@4", NULL},
        {"update/0 update/1 update/2", "update/1", NULL},
        {"store.relaxed store.relaxed:4@4", "store:8", NULL},
        {"load.relaxed:1", "load", NULL},
        /* Another thread wins, and a ticket lock spins for longer. */
        {"cas/0 cas.same/1 store/0", "cas/1 cas/0 store/1", NULL},
        {"load.acquire update.release", "load load load store", NULL},
        {"update/0 update/1", "load/0 load/1 store/0 store/1", "unlocked"},
    };
    check_cases(ATOMICITY_GPU_CODE, cases, COUNT_OF(cases));
}

TEST(what_llc_emits_for_ptx) {
    static const Case cases[] = {
        {"load.unordered store.unordered", "load store", NULL},
        {"load.relaxed.block", "load.relaxed.system", NULL},
        {"update", "update.device", NULL},
        {"load.seq_cst", "fence.seq_cst load.acquire", NULL},
        {"store.seq_cst.block", "fence.seq_cst.block store.release.block", NULL},
        {"update.seq_cst", "load fence.seq_cst cas.acquire.same cas.acquire", NULL},
        {"cas.seq_cst:1", "fence.seq_cst load cas fence.acquire", NULL},
        {"update.acq_rel:1 update:1@1", "load cas.acq_rel load cas", NULL},
        {"cas.acquire.same", "cas.same", NULL},
        {"update.release", "store.release", NULL},
        {"update.acq_rel.same", "load.acquire", NULL},
        {"store.release:16 update.acq_rel:16", "update.release:16 update.acq_rel:16", NULL},
        {"store load.acquire load", "store load.acquire load", NULL},
        {"update.seq_cst.thread", "update.device", NULL},
        {"fence.acquire fence.release.block", "fence.acq_rel", NULL},
        {"update.shared", "update.block.shared load.relaxed.shared", NULL},
    };
    check_cases(ATOMICITY_PTX, cases, COUNT_OF(cases));
}

TEST(lost_orderings_and_scopes) {
    static const Case cases[] = {
        {"update.acq_rel", "update.device", "ordering lost"},
        {"update.acq_rel", "fence.release update fence.acquire", NULL},
        {"update.acq_rel", "fence.acq_rel update", "ordering lost"},
        {"update.release", "update fence.acq_rel", "ordering lost"},
        {"update.release", "fence.acq_rel.block update", "ordering lost"},
        {"update.release", "fence.acq_rel/1 update", "ordering lost"},
        {"load.seq_cst", "load.acquire", "ordering lost"},
        {"load.relaxed", "load", "ordering lost"},
        {"store.relaxed", "store", "ordering lost"},
        {"update.acquire.shared", "update.shared", "ordering lost"},
        {"update.device", "update.block", "scope lost"},
        {"fence.seq_cst store", "fence.acq_rel store", "fence at system scope on line 1 is lost"},
    };
    check_cases(ATOMICITY_PTX, cases, COUNT_OF(cases));
}

TEST(details_name_the_cell_the_thread_and_the_place) {
    assert_string_equal(violation(ATOMICITY_X86, "store.release:8@8", "store:4@8 store:4@12"),
                        "offset 8 of argument 1, thread 0: an atomic access of 8 bytes is split: "
                        "the store of 4 bytes at offset 8 (instruction 0x1)");
    assert_string_equal(violation(ATOMICITY_PTX, "update.acq_rel:4@4/3", "update.device:4@4/3"),
                        "offset 4 of argument 1, thread 3: ordering lost: the source asks for "
                        "acq_rel at system scope, but the atomic update on PTX line 1 is relaxed "
                        "at device scope, and no fence makes up for it");
}

TEST(a_log_never_violates_itself) {
    Random random = random_seeded(1);
    for (int round = 0; round < 3000; round++) {
        Arena arena = {0};
        AccessLog log = {0};
        for (uint32_t i = random_between(&random, 1, 6); i--;) {
            LoggedAccess entry = {0};
            Access *access = &entry.access;
            access->kind = (AccessKind)random_below(&random, ACCESS_FENCE);
            bool must_be_atomic = access_reads(access) && access_writes(access);
            access->ordering = (Ordering)random_between(&random, must_be_atomic ? ORDER_RELAXED : 0,
                                                        ORDER_SEQ_CST);
            access->scope = (Scope)random_below(&random, SCOPE_SYSTEM + 1);
            access->size = 1U << random_below(&random, 5);
            entry.offset = random_below(&random, 16 / access->size) * access->size;
            entry.thread = random_below(&random, 2);
            entry.changed = random_percent(&random, 70);
            LIST_PUSH(&arena, &log, entry);
        }
        for (unsigned model = 0; model <= ATOMICITY_PTX; model++) {
            const char *found = atomicity_violation(&arena, &log, &log, (AtomicityModel)model);
            if (found)
                fail_msg("round %d, model %u: %s", round, model, found);
        }
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(machine_code_of_any_target),
        cmocka_unit_test(x86_traces),
        cmocka_unit_test(gpu_code),
        cmocka_unit_test(what_llc_emits_for_ptx),
        cmocka_unit_test(lost_orderings_and_scopes),
        cmocka_unit_test(details_name_the_cell_the_thread_and_the_place),
        cmocka_unit_test(a_log_never_violates_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
