/* atomicity.h: checks that a kernel's atomic accesses stayed atomic once it was compiled.
 * It compares the reference's access log with the compiled code's, and reports no change that a
 * compiler is allowed to make. The cost is n log n in the logs. */
#ifndef LANESMITH_ORACLE_ATOMICITY_ATOMICITY_H
#define LANESMITH_ORACLE_ATOMICITY_ATOMICITY_H
#include "core/exec/access.h"

/* What the compiled code's log can show. */
typedef enum AtomicityModel {
    /* A trace. A locked instruction is a relaxed update or compare-and-swap;
     * an unlocked read-modify-write is a plain load, then a plain store. */
    ATOMICITY_X86,
    /* An emulator. Atomic instructions are relaxed; atomic loads and stores look plain. */
    ATOMICITY_GPU_CODE,
    /* The PTX reference, which also shows orderings, scopes and fences. */
    ATOMICITY_PTX,
} AtomicityModel;

/* NULL if there is no violation; else the cell, the thread, what was seen and where, in `arena`. */
const char *atomicity_violation(Arena *arena, const AccessLog *expected, const AccessLog *actual,
                                AtomicityModel model);

#endif
