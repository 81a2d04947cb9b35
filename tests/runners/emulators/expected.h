/* expected.h: judge named kernels in an emulator, and compare the verdicts with a table.
 * An emulator shares no instruction semantics with the reference, so each checks the other.
 * Seeds and compilers are pinned, so every kernel must agree unless the table says why not. */
#ifndef LANESMITH_TESTS_RUNNERS_EMULATORS_EXPECTED_H
#define LANESMITH_TESTS_RUNNERS_EMULATORS_EXPECTED_H
#include "oracle/judge/judge.h"

/* A table of these ends with a zeroed row. It may serve several targets. */
typedef struct ExpectedFailure {
    const char *target; /* as given to kernel_batch_open */
    const char *kernel;
    Verdict verdict;
    const char *reason; /* the entry of crashes/, or the cause */
} ExpectedFailure;

/* The kernels to judge together on one target. It lives in the test's arena. */
typedef struct KernelBatch KernelBatch;

KernelBatch *kernel_batch_open(const char *target);
/* Adds kernels named "ptx-0", "ptx-1"... or "ir-0"..., whose seeds depend on the architecture. */
void kernel_batch_add_generated(KernelBatch *batch, const Language *language, unsigned count);
/* Adds the files whose names start with `prefix`, under those names. There must be one. */
void kernel_batch_add_folder(KernelBatch *batch, const char *folder, const char *prefix);
/* Judges the kernels, which must be of one language, and closes the batch. The test fails on each
 * verdict that the table does not predict, and on each row of the target that names no kernel. */
void kernel_batch_expect(KernelBatch *batch, const ExpectedFailure *failures);

#endif
