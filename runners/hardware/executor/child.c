#include "runners/hardware/executor/child.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/base/process.h"
#include "core/base/stop.h"
#include "runners/hardware/executor/executor.h"

#define CHILD_NAME "lanesmith-worker"

enum {
    DEFAULT_DRIVER_SECONDS = 120,
    GRACE_MICROSECONDS = 500 * 1000,
    /* A process that is stuck inside a driver outlives SIGKILL. */
    KILL_MICROSECONDS = 10 * 1000 * 1000,
    FIRST_SLEEP_MICROSECONDS = 100,
    LONGEST_SLEEP_MICROSECONDS = 5000,
    OUTPUT_TAIL_BYTES = 400,
};

typedef struct CpuUsage {
    pid_t owner;
    Child *running;
    double ended_seconds;
} CpuUsage;

static bool is_attached;

/* A forked process starts with no executors of its own. */
static CpuUsage *cpu_usage(void) {
    static CpuUsage current;
    if (current.owner != getpid())
        current = (CpuUsage){.owner = getpid()};
    return &current;
}

void child_count_cpu(double seconds) {
    cpu_usage()->ended_seconds += seconds;
}

/* A broker's time comes with its replies instead. */
static double cpu_seconds_of(const Child *child) {
    clockid_t clock;
    struct timespec used;
    if (child->role == CHILD_BROKER || clock_getcpuclockid(child->pid, &clock) != 0 ||
        clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

double executor_cpu_seconds(void) {
    double seconds = cpu_usage()->ended_seconds;
    for (const Child *child = cpu_usage()->running; child; child = child->next_running)
        seconds += cpu_seconds_of(child);
    return seconds;
}

/* /proc/self/exe is this very program even after its file has been replaced. The child has a
 * process group of its own, so Ctrl-C reaches only the parent. Returns an errno value. */
static int spawn(Child *child, int far_socket) {
    const char *role = child->role == CHILD_BROKER ? "shared" : NULL;
    char parent[sizeof "-2147483648"];
    snprintf(parent, sizeof parent, "%d", getpid());
    union {
        const char *const *given;
        char *const *as_exec_wants;
    } argv = {(const char *const[]){CHILD_NAME, "worker", child->device->name, parent, role, NULL}};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, child->output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child->output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, far_socket, EXECUTOR_SOCKET);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawn(&child->pid, "/proc/self/exe", &actions, &attributes,
                            argv.as_exec_wants, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void forget(Child *child) {
    close(child->socket);
    close(child->output);
    *child = (Child){0};
}

bool child_start(Child *child, const Device *device, ChildRole role, Error *err) {
    assert(!child->pid);
    if (!is_attached && string_equal(program_invocation_name, CHILD_NAME)) {
        /* It would start itself without end. */
        fputs("this program's main does not call executor_main\n", stderr);
        _exit(EXIT_FAILURE);
    }
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return FAIL_ERRNO(err, "cannot start the %s worker", device->name);
    *child = (Child){0, device, role, sockets[0], memfd_create("worker-output", MFD_CLOEXEC)};
    int cause = child->output < 0 ? errno : spawn(child, sockets[1]);
    close(sockets[1]);
    if (cause) {
        forget(child);
        return FAIL(err, "cannot start the %s worker: %s", device->name, strerror(cause));
    }
    child->next_running = cpu_usage()->running;
    cpu_usage()->running = child;
    return true;
}

bool child_attach(ChildRole role, const char *parent) {
    is_attached = true;
    /* A broker has a folder to remove. */
    prctl(PR_SET_PDEATHSIG, role == CHILD_BROKER ? SIGTERM : SIGKILL);
    prctl(PR_SET_NAME, CHILD_NAME);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* The parent may have died before the first call took effect. It gives its own number, since
     * under older gVisor the socket's credentials are the caller's. */
    uint64_t parent_pid;
    struct stat connection;
    return string_to_u64(parent, &parent_pid) && parent_pid == (uint64_t)getppid() &&
           fstat(EXECUTOR_SOCKET, &connection) == 0 && S_ISSOCK(connection.st_mode);
}

/* Leaves the child unreaped, so that its CPU time can still be read. */
static bool await_end(const Child *child, unsigned microseconds, siginfo_t *end) {
    unsigned interval = FIRST_SLEEP_MICROSECONDS;
    for (unsigned waited = 0;; waited += interval) {
        *end = (siginfo_t){0};
        if (waitid(P_PID, (id_t)child->pid, end, WEXITED | WNOHANG | WNOWAIT) != 0 || end->si_pid)
            return true;
        if (waited >= (stop_requested() ? GRACE_MICROSECONDS : microseconds))
            return false;
        interval = MIN_OF(interval * 2, LONGEST_SLEEP_MICROSECONDS);
        usleep(interval);
    }
}

/* Returns whether the child ended by itself, and then `end` says how. */
static bool terminate(Child *child, siginfo_t *end) {
    Child **link = &cpu_usage()->running;
    while (*link && *link != child)
        link = &(*link)->next_running;
    if (!*link)
        return false; /* it belongs to the process that forked this one */
    *link = child->next_running;
    shutdown(child->socket, SHUT_RDWR);
    if (child->role == CHILD_BROKER)
        kill(child->pid, SIGTERM);
    bool ended = await_end(child, GRACE_MICROSECONDS, end);
    if (!ended) {
        kill(child->pid, SIGKILL);
        await_end(child, KILL_MICROSECONDS, end);
    }
    child_count_cpu(cpu_seconds_of(child));
    waitpid(child->pid, NULL, WNOHANG);
    return ended;
}

void child_stop(Child *child) {
    if (!child->pid)
        return;
    siginfo_t end;
    terminate(child, &end);
    forget(child);
}

/* The last line that it printed, with nothing in it that a terminal would obey. */
static void append_last_line(const Child *child, Text *out) {
    char tail[OUTPUT_TAIL_BYTES];
    off_t start = MAX_OF(lseek(child->output, 0, SEEK_END) - (off_t)sizeof tail, 0);
    ssize_t end = pread(child->output, tail, sizeof tail, start);
    while (end > 0 && tail[end - 1] == '\n')
        end--;
    if (end <= 0)
        return;
    const char *newline = memrchr(tail, '\n', (size_t)end);
    text_append(out, "; it printed: ");
    for (const char *c = newline ? newline + 1 : tail; c < tail + end; c++)
        text_append_bytes(out, *c >= ' ' && *c <= '~' ? c : "?", 1);
}

static double driver_timeout(void) {
    const char *given = getenv("LANESMITH_DRIVER_TIMEOUT");
    double seconds = given ? strtod(given, NULL) : 0;
    return seconds > 0 ? seconds : DEFAULT_DRIVER_SECONDS;
}

static const char *describe_end(Arena *arena, const siginfo_t *end) {
    ProcessResult result = {end->si_code == CLD_EXITED ? PROCESS_EXITED : PROCESS_SIGNALLED,
                            end->si_status};
    return process_describe_end(arena, &result);
}

Message child_ask(Child *child, Arena *arena, const Message *request, double extra_seconds) {
    assert(child->pid);
    Error err;
    Message reply;
    double idle_seconds = driver_timeout() + extra_seconds;
    bool answered = message_send(child->socket, request, idle_seconds, &err) &&
                    message_receive(child->socket, arena, &reply, idle_seconds, &err);
    if (answered && reply.kind != MESSAGE_ABANDONED && reply.kind != MESSAGE_RUN_ENDED)
        return reply;
    siginfo_t end = {0};
    bool crashed = terminate(child, &end) && end.si_status != EXIT_SUCCESS;
    Text detail = {0};
    if (answered)
        text_append_bytes(&detail, reply.payload.data, reply.payload.size);
    else if (stop_requested())
        text_append(&detail, "interrupted");
    else if (crashed)
        text_printf(&detail, "the %s worker ended with %s", child->device->name,
                    describe_end(arena, &end));
    else
        text_printf(&detail, "lost the %s worker: %s", child->device->name, err.message);
    append_last_line(child, &detail);
    forget(child);
    return (Message){answered ? reply.kind : MESSAGE_ABANDONED,
                     .payload = text_finish(&detail, arena)};
}
