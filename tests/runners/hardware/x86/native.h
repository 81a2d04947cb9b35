/* native.h: IR compiled by llc and run by the x86 runner, for tests. */
#ifndef LANESMITH_TESTS_RUNNERS_HARDWARE_X86_NATIVE_H
#define LANESMITH_TESTS_RUNNERS_HARDWARE_X86_NATIVE_H
#include "tests/runners/hardware/executor/sessions.h"

/* `cpu` and `level` are as in "x86-64-v3" and "-O2". */
Bytes native_compile(const char *ir, const char *cpu, const char *level);
/* A session with that IR loaded. */
Opened native_open(const char *ir, const char *cpu, const char *level);

#endif
