#include "tests/runners/hardware/executor/sessions.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "runners/hardware/executor/executor.h"
#include "runners/hardware/executor/tool_call.h"

enum { AMPLE_SECONDS = 60, MAX_STAT_BYTES = 4096 };

void serve_if_executor(int argc, char **argv) {
    if (argc > 1 && string_equal(argv[1], "worker"))
        exit(executor_main(argc - 1, argv + 1));
}

Bytes compile_with(const char *tool, const char *const *options, const char *source) {
    Error err;
    Bytes image;
    ToolCall compiler = {tool, NULL, options, "compile a test's kernels"};
    REQUIRE_OK(tool_call_run(test_arena(), &compiler, bytes_of_string(source), &image, &err), err);
    return image;
}

RunnerConfig config_for(ArchFamily family, const char *arch) {
    Error err;
    RunnerConfig config = {0};
    REQUIRE_OK(arch_parse(family, arch, &config.arch, &err), err);
    return config;
}

RunRequest request_for(const char *kernel, const char *launch) {
    Launch parsed = test_launch(launch);
    return (RunRequest){kernel, arena_copy(test_arena(), &parsed, sizeof parsed), AMPLE_SECONDS};
}

Opened must_open(const Runner *runner, RunnerConfig config) {
    Error err;
    RunnerSession *session = runner->open(&config, &err);
    REQUIRE_OK(session, err);
    return (Opened){runner, session};
}

void must_load(Opened opened, Bytes image) {
    Error err;
    REQUIRE_OK(opened.runner->load(opened.session, image, &err), err);
}

Outcome must_serve(Opened opened, RunRequest request) {
    Error err;
    Outcome outcome;
    REQUIRE_OK(opened.runner->run(opened.session, test_arena(), &request, &outcome, &err), err);
    return outcome;
}

Outcome must_run(Opened opened, const char *kernel, const char *launch) {
    return must_serve(opened, request_for(kernel, launch));
}

void close_opened(Opened opened) {
    opened.runner->close(opened.session);
}

const char *must_fail_to_open(const Runner *runner, RunnerConfig config) {
    Error err;
    REQUIRE(!runner->open(&config, &err));
    return arena_string(test_arena(), err.message);
}

const char *must_fail_to_load(Opened opened, Bytes image) {
    Error err;
    REQUIRE(!opened.runner->load(opened.session, image, &err));
    return arena_string(test_arena(), err.message);
}

const char *must_fail_to_run(Opened opened, const char *kernel, const char *launch) {
    Error err;
    Outcome outcome;
    RunRequest request = request_for(kernel, launch);
    REQUIRE(!opened.runner->run(opened.session, test_arena(), &request, &outcome, &err));
    return arena_string(test_arena(), err.message);
}

const char *words_of(Outcome outcome, uint32_t argument) {
    if (outcome.status != RUN_OK)
        test_fail_at(__FILE__, __LINE__, outcome.detail);
    const Buffer *buffer = &outcome.buffers[argument];
    Text text = {0};
    for (size_t at = 0; at + sizeof(uint32_t) <= buffer->size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, buffer->bytes + at, sizeof word);
        text_printf(&text, "%s%x", at ? "," : "", word);
    }
    return text_finish(&text, test_arena()).data;
}

const char *detail_of(Outcome outcome, RunStatus status) {
    if (outcome.status != status)
        test_fail_at(__FILE__, __LINE__, outcome.detail ? outcome.detail : "the run finished");
    return outcome.detail;
}

/* 0 if the process has ended, even if nothing has reaped it yet. */
static pid_t parent_of(pid_t process) {
    Error err;
    Bytes stat;
    const char *path = arena_printf(test_arena(), "/proc/%d/stat", process);
    if (!file_read(test_arena(), path, MAX_STAT_BYTES, &stat, &err))
        return 0;
    const char *after_name = strrchr(stat.data, ')');
    if (!after_name || string_starts_with(after_name, ") Z"))
        return 0;
    return (pid_t)strtol(after_name + strlen(") S "), NULL, 10);
}

bool is_alive(pid_t process) {
    return parent_of(process) != 0;
}

pid_t living_child_of(pid_t parent) {
    Error err;
    StringList names = {0};
    REQUIRE_OK(folder_list(test_arena(), "/proc", &names, &err), err);
    LIST_EACH(name, &names) {
        uint64_t process;
        if (string_to_u64(*name, &process) && parent_of((pid_t)process) == parent)
            return (pid_t)process;
    }
    return 0;
}
