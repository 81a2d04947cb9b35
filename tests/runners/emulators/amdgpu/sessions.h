/* sessions.h: build code objects at test time, and run them in the GCN emulator. */
#ifndef LANESMITH_TESTS_RUNNERS_EMULATORS_AMDGPU_SESSIONS_H
#define LANESMITH_TESTS_RUNNERS_EMULATORS_AMDGPU_SESSIONS_H
#include "runners/runner.h"

enum { GCN_TEST_STEPS = 10 * 1000 * 1000 };

Bytes gcn_test_assemble(const char *processor, const char *assembly);
/* `level` is an option of llc, such as "-O2". */
Bytes gcn_test_compile(const char *processor, const char *level, Bytes ir);
/* A session with the image loaded. The caller closes it. */
RunnerSession *gcn_test_open(const char *processor, Bytes image);
Outcome gcn_test_run(RunnerSession *session, const RunRequest *request);
uint64_t gcn_test_element(const Outcome *outcome, uint32_t buffer, size_t index, size_t size);

#endif
