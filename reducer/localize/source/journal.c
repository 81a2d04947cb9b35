#include "reducer/localize/source/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/json.h"

bool journal_lock(Arena *arena, const char *folder, Journal *journal, Error *err) {
    *journal = (Journal){arena, folder};
    const char *path = path_join(arena, folder, "lock");
    journal->lock = fopen(path, "ae");
    if (!journal->lock)
        return FAIL_ERRNO(err, "cannot open %s", path);
    if (fcntl(fileno(journal->lock), F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
        return true;
    if (errno == EACCES || errno == EAGAIN)
        return FAIL(err, "another localize is using %s; give this one another -o", folder);
    return FAIL_ERRNO(err, "cannot lock %s", path);
}

static void remember(Journal *journal, uint64_t key, const MutantTrial *trial) {
    map_put(journal->arena, &journal->by_key, arena_copy(journal->arena, &key, sizeof key),
            sizeof key, journal->trials.count);
    LIST_PUSH(journal->arena, &journal->trials, *trial);
}

/* A line that a kill cut short is left out, and its trial is done again. */
static void read_line(Journal *journal, const char *line) {
    json_t *record = json_loads(line, 0, NULL);
    uint64_t key;
    if (record && json_member_wide(record, "key", &key))
        remember(journal, key,
                 &(MutantTrial){json_is_true(json_object_get(record, "built")),
                                json_is_true(json_object_get(record, "hung")),
                                (uint32_t)json_member_count(record, "changed"),
                                (uint32_t)json_member_count(record, "repaired"),
                                (uint32_t)json_member_count(record, "sampled"),
                                (uint32_t)json_member_count(record, "broken"),
                                json_number_value(json_object_get(record, "build_seconds")),
                                json_number_value(json_object_get(record, "test_seconds"))});
    json_decref(record);
}

bool journal_read(Journal *journal, uint64_t setting, Error *err) {
    Arena *arena = journal->arena;
    journal->path = arena_printf(arena, "%s/trials-%016" PRIx64 ".jsonl", journal->folder, setting);
    journal->stream = fopen(journal->path, "ae");
    Bytes text;
    if (!journal->stream)
        return FAIL_ERRNO(err, "cannot open %s", journal->path);
    if (!file_read(arena, journal->path, INT32_MAX, &text, err))
        return false;
    for (char *rest = arena_string(arena, text.data); rest;)
        read_line(journal, strsep(&rest, "\n"));
    if (text.size && text.data[text.size - 1] != '\n')
        fputc('\n', journal->stream);
    return true;
}

void journal_close(Journal *journal) {
    if (journal->stream)
        fclose(journal->stream);
    if (journal->lock)
        fclose(journal->lock);
    *journal = (Journal){0};
}

const MutantTrial *journal_find(const Journal *journal, uint64_t key) {
    uint32_t index;
    bool is_known = map_find(&journal->by_key, (const char *)&key, sizeof key, &index);
    return is_known ? &journal->trials.items[index] : NULL;
}

bool journal_add(Journal *journal, uint64_t key, const char *what, const MutantTrial *trial,
                 Error *err) {
    remember(journal, key, trial);
    json_print_line(json_pack("{s:o, s:o, s:b, s:b, s:i, s:i, s:i, s:i, s:f, s:f}", "key",
                              json_wide(key), "what", json_text(what), "built", trial->was_built,
                              "hung", trial->has_hung, "changed", (int)trial->changed, "repaired",
                              (int)trial->repaired, "sampled", (int)trial->sampled, "broken",
                              (int)trial->broken, "build_seconds", trial->build_seconds,
                              "test_seconds", trial->test_seconds),
                    journal->stream);
    return (fflush(journal->stream) == 0 && !ferror(journal->stream)) ||
           FAIL_ERRNO(err, "cannot write %s", journal->path);
}
