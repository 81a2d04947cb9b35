#include "reducer/history.h"

#include <xxhash.h>

EditRecord *ledger_record(Ledger *ledger, const Edit *edit) {
    uint32_t index = ledger->records.count;
    if (!map_find(&ledger->by_edit, (const char *)edit, sizeof *edit, &index)) {
        map_put(&ledger->arena, &ledger->by_edit, arena_copy(&ledger->arena, edit, sizeof *edit),
                sizeof *edit, index);
        LIST_PUSH(&ledger->arena, &ledger->records, ARENA_NEW(&ledger->arena, EditRecord));
    }
    return ledger->records.items[index];
}

void ledger_note_failure(Ledger *ledger, const Edit *edit, bool was_alone) {
    EditRecord *record = ledger_record(ledger, edit);
    record->failures++;
    record->is_promising = false;
    if (was_alone)
        record->failed_in = ledger->generation;
}

void ledger_forget_failures(Ledger *ledger) {
    LIST_EACH(record, &ledger->records) {
        (*record)->failures = (*record)->failed_in = 0;
    }
}

uint64_t kernel_fingerprint(const Kernel *kernel) {
    Text text = {0};
    for (uint32_t launch = 0; launch < kernel->launches.count; launch++)
        kernel_print(kernel, launch, NULL, &(PrintOptions){0}, &text);
    uint64_t fingerprint = XXH3_64bits(text.data, text.size);
    text_free(&text);
    return fingerprint;
}

bool ledger_has_failed(const Ledger *ledger, uint64_t fingerprint) {
    uint32_t unused;
    return map_find(&ledger->failed_texts, (const char *)&fingerprint, sizeof fingerprint, &unused);
}

void ledger_note_failed_kernel(Ledger *ledger, uint64_t fingerprint) {
    map_put(&ledger->arena, &ledger->failed_texts,
            arena_copy(&ledger->arena, &fingerprint, sizeof fingerprint), sizeof fingerprint, 0);
}
