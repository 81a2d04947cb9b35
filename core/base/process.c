#include "core/base/process.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/stop.h"

enum { POLL_MILLISECONDS = 100, MAX_OUTPUT_BYTES = 1 << 30 };

/* START_FAILURE carries errno if exec fails, and just closes if it works. */
typedef enum Channel { OUTPUT, ERRORS, START_FAILURE, CHANNEL_COUNT } Channel;
enum { READ_END, WRITE_END };

typedef struct Child {
    pid_t pid;
    int input;
    int pipes[CHANNEL_COUNT][2];
    Text received[CHANNEL_COUNT];
    double deadline;
    bool overran;
} Child;

static double tool_seconds, function_seconds;

static void close_fd(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void set_limit(int resource, rlim_t soft, rlim_t hard) {
    setrlimit((unsigned)resource, &(struct rlimit){soft, hard});
}

static _Noreturn void become_child(const ProcessSpec *spec, Child *child, pid_t parent) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(127);
    signal(SIGPIPE, SIG_DFL);
    dup2(child->input, STDIN_FILENO);
    dup2(child->pipes[OUTPUT][WRITE_END], STDOUT_FILENO);
    dup2(child->pipes[ERRORS][WRITE_END], STDERR_FILENO);
    set_limit(RLIMIT_CORE, 0, 0);
    if (spec->temporary_folder)
        setenv("TMPDIR", spec->temporary_folder, 1);
    if (spec->cpu_seconds > 0)
        set_limit(RLIMIT_CPU, (rlim_t)ceil(spec->cpu_seconds), (rlim_t)ceil(spec->cpu_seconds) + 1);
    if (spec->memory_bytes)
        set_limit(RLIMIT_DATA, spec->memory_bytes, spec->memory_bytes);
    if (spec->function) {
        int status = spec->function(spec->context);
        fflush(NULL);
        _exit(status);
    }
    union {
        const char *const *given;
        char *const *as_exec_wants;
    } argv = {spec->argv};
    execvp(spec->argv[0], argv.as_exec_wants);
    int cause = errno;
    _exit(write(child->pipes[START_FAILURE][WRITE_END], &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Input waits in a memory file, so that a child that never reads cannot block us. */
static bool start(const ProcessSpec *spec, Child *child) {
    child->input = memfd_create("input", MFD_CLOEXEC);
    if (child->input < 0)
        return false;
    if (spec->input.size &&
        pwrite(child->input, spec->input.data, spec->input.size, 0) != (ssize_t)spec->input.size)
        return false;
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if (pipe2(child->pipes[channel], O_CLOEXEC) != 0)
            return false;
    fflush(NULL);
    pid_t parent = getpid();
    child->pid = fork();
    if (child->pid == 0)
        become_child(spec, child, parent);
    if (child->pid < 0)
        return false;
    setpgid(child->pid, child->pid);
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        close_fd(&child->pipes[channel][WRITE_END]);
    return true;
}

static void receive(Child *child, Channel channel) {
    char chunk[1 << 16];
    ssize_t size = read(child->pipes[channel][READ_END], chunk, sizeof chunk);
    size_t limit = channel == OUTPUT ? MAX_OUTPUT_BYTES : PROCESS_MAX_ERROR_BYTES;
    if (size > 0 && child->received[channel].size < limit)
        text_append_bytes(&child->received[channel], chunk, (size_t)size);
    else if (size == 0 || (size < 0 && errno != EINTR))
        close_fd(&child->pipes[channel][READ_END]);
}

/* Leaves the child unreaped, so that its group's number cannot be reused yet. */
static bool has_ended(const Child *child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

static bool wrote_too_much(const ProcessSpec *spec, const Child *child) {
    return spec->output_bytes && child->received[OUTPUT].size > spec->output_bytes;
}

static void collect(const ProcessSpec *spec, Child *child) {
    for (;;) {
        struct pollfd waits[CHANNEL_COUNT];
        bool open = false;
        for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
            waits[channel] = (struct pollfd){child->pipes[channel][READ_END], POLLIN, 0};
            open = open || waits[channel].fd >= 0;
        }
        if (has_ended(child)) {
            if (!open)
                return;
            kill(-child->pid, SIGKILL); /* what it left running would hold the pipes open */
        }
        child->overran = clock_now() > child->deadline;
        if (child->overran || wrote_too_much(spec, child) || stop_requested())
            return;
        if (poll(waits, CHANNEL_COUNT, open ? POLL_MILLISECONDS : 1) <= 0)
            continue;
        for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
            if (waits[channel].revents)
                receive(child, channel);
    }
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void reap(const ProcessSpec *spec, const Child *child, ProcessResult *result) {
    kill(-child->pid, SIGKILL);
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child->pid, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    *result = (ProcessResult){
        .end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED,
        .code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
        .cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
        .peak_bytes = (size_t)usage.ru_maxrss * 1024,
    };
    /* A program may catch SIGXCPU and then end in any way, so the time used decides too. */
    bool over_cpu = (WIFSIGNALED(status) && result->code == SIGXCPU) ||
                    (status != 0 && result->cpu_seconds >= ceil(spec->cpu_seconds));
    if (spec->cpu_seconds > 0 && over_cpu)
        result->end = PROCESS_OVER_CPU;
    else if (child->overran)
        result->end = PROCESS_OVER_WALL;
    bool is_tool = !spec->function || spec->function_is_tool;
    *(is_tool ? &tool_seconds : &function_seconds) += result->cpu_seconds;
}

static bool supervise(Arena *arena, const ProcessSpec *spec, Child *child, ProcessResult *result,
                      Error *err) {
    if (!start(spec, child))
        return FAIL_ERRNO(err, "cannot start %s", spec->argv[0]);
    collect(spec, child);
    reap(spec, child, result);
    if (stop_requested())
        return FAIL(err, "interrupted");
    if (child->received[START_FAILURE].size == sizeof errno) {
        memcpy(&errno, text_string(&child->received[START_FAILURE]), sizeof errno);
        return FAIL_ERRNO(err, "cannot start %s", spec->argv[0]);
    }
    result->output = text_finish(&child->received[OUTPUT], arena);
    if (spec->output_bytes && result->output.size > spec->output_bytes) {
        result->end = PROCESS_OVER_OUTPUT;
        result->output = (Bytes){arena_substring(arena, result->output.data, spec->output_bytes),
                                 spec->output_bytes};
    }
    result->errors = text_finish(&child->received[ERRORS], arena);
    return true;
}

bool process_run(Arena *arena, const ProcessSpec *spec, ProcessResult *result, Error *err) {
    assert(spec->argv && spec->argv[0]);
    Child child = {
        .input = -1,
        .pipes = {{-1, -1}, {-1, -1}, {-1, -1}},
        .deadline = spec->wall_seconds > 0 ? clock_now() + spec->wall_seconds : HUGE_VAL,
    };
    bool ok = supervise(arena, spec, &child, result, err);
    close_fd(&child.input);
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        close_fd(&child.pipes[channel][READ_END]);
        close_fd(&child.pipes[channel][WRITE_END]);
        text_free(&child.received[channel]);
    }
    return ok;
}

bool process_succeeded(const ProcessResult *result) {
    return result->end == PROCESS_EXITED && result->code == 0;
}

const char *process_describe_end(Arena *arena, const ProcessResult *result) {
    switch (result->end) {
    case PROCESS_EXITED: return arena_printf(arena, "exit status %d", result->code);
    case PROCESS_SIGNALLED:
        return arena_printf(arena, "signal %d (%s)", result->code, strsignal(result->code));
    case PROCESS_OVER_CPU: return "its limit on CPU time";
    case PROCESS_OVER_OUTPUT: return "its limit on output";
    case PROCESS_OVER_WALL: break;
    }
    return "its limit on elapsed time";
}

double process_tool_seconds(void) {
    return tool_seconds;
}

double process_function_seconds(void) {
    return function_seconds;
}

const char *process_find(Arena *arena, const char *name) {
    const char *path = getenv("PATH");
    char *rest = arena_string(arena, path ? path : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *program = path_join(arena, folder, name);
        if (*folder && file_is_program(program))
            return program;
    }
    return NULL;
}
