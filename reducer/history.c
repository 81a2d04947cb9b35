#include "reducer/history.h"

#include <xxhash.h>

#include "core/program/launch_flags.h"

EditRecord *history_record(EditHistory *history, const Edit *edit) {
    uint32_t index = history->records.count;
    if (!map_find(&history->by_edit, (const char *)edit, sizeof *edit, &index)) {
        map_put(&history->arena, &history->by_edit, arena_copy(&history->arena, edit, sizeof *edit),
                sizeof *edit, index);
        LIST_PUSH(&history->arena, &history->records, ARENA_NEW(&history->arena, EditRecord));
        history->records.items[index]->pass = pass_of(edit);
    }
    return history->records.items[index];
}

void history_note_failure(EditHistory *history, const Edit *edit, bool was_alone) {
    EditRecord *record = history_record(history, edit);
    record->failures++;
    record->was_interesting = false;
    if (was_alone)
        record->failed_in = history->generation;
}

void history_forget_failures(EditHistory *history) {
    LIST_EACH(record, &history->records) {
        if ((*record)->pass == &extract_pass)
            continue;
        (*record)->failures = (*record)->failed_in = 0;
        (*record)->failed_at = (Size){0};
    }
}

void history_forget_pass(EditHistory *history, const Pass *pass) {
    LIST_EACH(record, &history->records) {
        if ((*record)->pass == pass)
            **record = (EditRecord){pass};
    }
}

uint64_t module_fingerprint(const Module *module) {
    Text text = {0};
    module->language->print(module, &(PrintOptions){0}, &text);
    uint64_t fingerprint = XXH3_64bits(text.data, text.size);
    text_free(&text);
    return fingerprint;
}

uint64_t launches_fingerprint(const LaunchList *launches, uint64_t of_module) {
    Text text = {0};
    LIST_EACH(launch, launches) {
        launch_print(launch, &text);
    }
    uint64_t fingerprint = XXH3_64bits_withSeed(text.data, text.size, of_module);
    text_free(&text);
    return fingerprint;
}

uint64_t kernel_fingerprint(const Kernel *kernel) {
    return launches_fingerprint(&kernel->launches, module_fingerprint(kernel->module));
}

bool history_has_failed(const EditHistory *history, uint64_t fingerprint) {
    uint32_t unused;
    return map_find(&history->failed_texts, (const char *)&fingerprint, sizeof fingerprint,
                    &unused);
}

void history_note_failed_kernel(EditHistory *history, uint64_t fingerprint) {
    map_put(&history->arena, &history->failed_texts,
            arena_copy(&history->arena, &fingerprint, sizeof fingerprint), sizeof fingerprint, 0);
}
