/* ptx_support.h: reading, printing and assembling PTX in tests. All lives in test_arena(). */
#ifndef LANESMITH_TESTS_CORE_PTX_PTX_SUPPORT_H
#define LANESMITH_TESTS_CORE_PTX_PTX_SUPPORT_H
#include "core/ptx/builder.h"
#include "core/ptx/ptx.h"
#include "tests/support/test.h"

Arch test_nvidia_arch(const char *name);
/* Text without a .target is for sm_90. NULL and an error if it is bad. */
Module *test_try_ptx(const char *text, Error *err);
Module *test_read_ptx(const char *text);
const char *test_print_ptx(const Module *module);
/* The output of a tool that must succeed; `argv[0]` is found by tool_find. */
const char *test_tool_output(const char **argv, const char *input);
/* Fails the test with ptxas's complaints, and the lines that they are about. */
void assert_ptxas_accepts(const char *text, const char *arch);

#endif
