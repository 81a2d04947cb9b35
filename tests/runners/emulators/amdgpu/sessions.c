#include "tests/runners/emulators/amdgpu/sessions.h"

#include <string.h>

#include "core/base/process.h"
#include "core/base/tool.h"
#include "tests/support/test.h"

static Bytes make_object(const char *tool, const char *triple, const char *processor,
                         const char *option, Bytes input) {
    Arena *arena = test_arena();
    Error err;
    const char *argv[] = {tool_find(arena, tool, NULL, &err),
                          triple,
                          arena_printf(arena, "-mcpu=%s", processor),
                          "--amdhsa-code-object-version=5",
                          "-filetype=obj",
                          "-o=-",
                          option,
                          NULL};
    REQUIRE_OK(argv[0], err);
    ProcessResult result;
    REQUIRE_OK(process_run(arena, &(ProcessSpec){argv, input}, &result, &err), err);
    if (!process_succeeded(&result))
        test_fail_at(__FILE__, __LINE__, result.errors.data);
    return result.output;
}

Bytes gcn_test_assemble(const char *processor, const char *assembly) {
    return make_object("llvm-mc", "-triple=amdgcn-amd-amdhsa", processor, NULL,
                       bytes_of_string(assembly));
}

Bytes gcn_test_compile(const char *processor, const char *level, Bytes ir) {
    return make_object("llc", "-mtriple=amdgcn-amd-amdhsa", processor, level, ir);
}

RunnerSession *gcn_test_open(const char *processor, Bytes image) {
    Error err;
    RunnerConfig config = {0};
    REQUIRE_OK(arch_parse(ARCH_AMD, processor, &config.arch, &err), err);
    RunnerSession *session = gcn_runner.open(&config, &err);
    REQUIRE_OK(session, err);
    REQUIRE_OK(gcn_runner.load(session, image, &err), err);
    return session;
}

Outcome gcn_test_run(RunnerSession *session, const RunRequest *request) {
    Error err;
    Outcome outcome;
    RunRequest limited = *request;
    limited.max_steps = GCN_TEST_STEPS;
    REQUIRE_OK(gcn_runner.run(session, test_arena(), &limited, &outcome, &err), err);
    return outcome;
}

uint64_t gcn_test_element(const Outcome *outcome, uint32_t buffer, size_t index, size_t size) {
    if (outcome->status != RUN_OK)
        test_fail_at(__FILE__, __LINE__, outcome->detail);
    REQUIRE((index + 1) * size <= outcome->buffers[buffer].size);
    uint64_t bits = 0;
    memcpy(&bits, outcome->buffers[buffer].bytes + index * size, size);
    return bits;
}
