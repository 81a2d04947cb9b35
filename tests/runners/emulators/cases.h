/* cases.h: what the readers of both emulators' data files share. A case is a line whose fields are
 * parted by " => ". Results live in the test's arena. */
#ifndef LANESMITH_TESTS_RUNNERS_EMULATORS_CASES_H
#define LANESMITH_TESTS_RUNNERS_EMULATORS_CASES_H
#include "core/base/list.h"
#include "core/exec/outcome.h"
#include "runners/machine/listing/uses.h"

/* Keeps empty parts, so there is always at least one. */
StringList case_split(const char *text, const char *separator);
/* RUN_OK, unless the expectation starts with the word "fault", "hang" or "unsupported". */
RunStatus case_expected_status(const char *expected);

/* For checking the uses of a case's instructions. */
bool uses_write(const InstructionUses *uses, unsigned number);
/* Whether the register's old value can matter. */
bool uses_depend_on(const InstructionUses *uses, unsigned number);

#endif
