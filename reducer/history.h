/* history.h: how each edit has fared, across rounds. A zeroed history is empty. */
#ifndef LANESMITH_REDUCER_HISTORY_H
#define LANESMITH_REDUCER_HISTORY_H
#include "core/base/map.h"
#include "reducer/pass.h"

typedef struct EditRecord {
    const Pass *pass;
    uint32_t failures;    /* of the groups that it was in; each halves its next group */
    uint32_t failed_in;   /* the generation in which it last failed alone; 0 for none */
    Size failed_at;       /* of the kernel in which it then lost the bug; zeros for none */
    bool was_interesting; /* it kept the bug, but another candidate was smaller */
    Size gain;            /* the size that it then reached */
} EditRecord;

typedef struct EditHistory {
    Arena arena;
    uint32_t generation;  /* counts the smallest kernels so far */
    bool has_base_failed; /* in the last round */
    Map by_edit;
    LIST(EditRecord *) records;
    Map failed_texts;
} EditHistory;

RETURNS_NONNULL EditRecord *history_record(EditHistory *history, const Edit *edit);
void history_note_failure(EditHistory *history, const Edit *edit, bool was_alone);
/* For a kernel that has been remade. What was interesting stays so, and so does a window's
 * failure, since it does not depend on what is around it. */
void history_forget_failures(EditHistory *history);
void history_forget_pass(EditHistory *history, const Pass *pass);

/* Different edits often give the same kernel, or the same code with another launch. Either need be
 * compiled only once. */
uint64_t module_fingerprint(const Module *module);
uint64_t launches_fingerprint(const LaunchList *launches, uint64_t of_module);
uint64_t kernel_fingerprint(const Kernel *kernel);
bool history_has_failed(const EditHistory *history, uint64_t fingerprint);
void history_note_failed_kernel(EditHistory *history, uint64_t fingerprint);

#endif
