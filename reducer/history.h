/* history.h: how each edit has fared, across rounds. A zeroed ledger is empty. */
#ifndef LANESMITH_REDUCER_HISTORY_H
#define LANESMITH_REDUCER_HISTORY_H
#include "core/base/map.h"
#include "reducer/pass.h"

typedef struct EditRecord {
    uint32_t failures;  /* of the groups that it was in; each halves its next group */
    uint32_t failed_in; /* the generation in which it last failed alone; 0 for none */
    bool is_promising;  /* it kept the fault, but another candidate was smaller */
    Size gain;          /* the size that it then reached */
} EditRecord;

typedef struct Ledger {
    Arena arena;
    uint32_t generation; /* counts the smallest kernels so far */
    Map by_edit;
    LIST(EditRecord *) records;
    Map failed_texts;
} Ledger;

RETURNS_NONNULL EditRecord *ledger_record(Ledger *ledger, const Edit *edit);
void ledger_note_failure(Ledger *ledger, const Edit *edit, bool was_alone);
/* For a kernel that has been remade. What was promising stays so. */
void ledger_forget_failures(Ledger *ledger);

/* Different edits often give the same kernel, which need be compiled only once. */
uint64_t kernel_fingerprint(const Kernel *kernel);
bool ledger_has_failed(const Ledger *ledger, uint64_t fingerprint);
void ledger_note_failed_kernel(Ledger *ledger, uint64_t fingerprint);

#endif
