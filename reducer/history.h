/* history.h: how each edit has fared, across rounds. A zeroed history is empty. */
#ifndef LANESMITH_REDUCER_HISTORY_H
#define LANESMITH_REDUCER_HISTORY_H
#include "core/base/map.h"
#include "reducer/pass.h"

typedef struct EditRecord {
    uint32_t failures;    /* of the groups that it was in; each halves its next group */
    uint32_t failed_in;   /* the generation in which it last failed alone; 0 for none */
    bool was_interesting; /* it kept the bug, but another candidate was smaller */
    Size gain;            /* the size that it then reached */
} EditRecord;

typedef struct EditHistory {
    Arena arena;
    uint32_t generation; /* counts the smallest kernels so far */
    Map by_edit;
    LIST(EditRecord *) records;
    Map failed_texts;
} EditHistory;

RETURNS_NONNULL EditRecord *history_record(EditHistory *history, const Edit *edit);
void history_note_failure(EditHistory *history, const Edit *edit, bool was_alone);
/* For a kernel that has been remade. What was interesting stays so. */
void history_forget_failures(EditHistory *history);

/* Different edits often give the same kernel, which need be compiled only once. */
uint64_t kernel_fingerprint(const Kernel *kernel);
bool history_has_failed(const EditHistory *history, uint64_t fingerprint);
void history_note_failed_kernel(EditHistory *history, uint64_t fingerprint);

#endif
