/* run_support.h: running PTX in the reference, for tests. All lives in test_arena(). */
#ifndef LANESMITH_TESTS_ORACLE_REFERENCE_PTX_RUN_SUPPORT_H
#define LANESMITH_TESTS_ORACLE_REFERENCE_PTX_RUN_SUPPORT_H
#include "oracle/reference/reference.h"
#include "tests/core/ptx/ptx_support.h"

/* `options` may be NULL. */
Outcome test_run_ptx(const Module *module, const Launch *launch, const ReferenceOptions *options);
/* A kernel around `body`, after `declarations`. Its one parameter is a buffer, whose global
 * address is in %out. %t is %tid.x; %r0 to %r15, %d0 to %d7, %h0 to %h7 and %p0 to %p7 are free. */
const char *test_ptx_kernel(const char *declarations, const char *body);
/* The parts of `text` between any of the separators; none is empty. */
StringList test_split(const char *text, const char *separators);
/* Up to 8 bytes of a buffer, and which of their bits are specified. */
uint64_t test_buffer_bits(const Buffer *buffer, size_t offset, size_t size, uint64_t *known);

#endif
