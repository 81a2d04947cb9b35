#include "campaign/run/worker_pool.h"

#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "campaign/context/child_job.h"
#include "campaign/run/job_run.h"
#include "core/base/clock.h"
#include "core/base/stop.h"

enum { KEPT_HEAP_BYTES = 64 << 20, REAP_INTERVAL_MICROSECONDS = 5000 };
static const double grace_seconds = 1;

WorkerPool worker_pool_create(Arena *arena, const CampaignOptions *options, const GpuPool *gpus,
                              const char *shard_folder) {
    return (WorkerPool){options, shard_folder, gpus, ARENA_ARRAY(arena, Worker, options->workers),
                        options->workers};
}

static uint64_t peak_bytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * 1024;
}

static void serve(const WorkerPool *pool, int socket) {
    FILE *replies = fdopen(socket, "w");
    Arena arena = {0};
    WorkerContext ctx = context_create(&arena, pool->options, pool->gpus, pool->shard_folder);
    Job job;
    for (bool ok = replies != NULL;
         ok && !stop_requested() && recv(socket, &job, sizeof job, MSG_WAITALL) == sizeof job;) {
        Stats stats = {0};
        Error err;
        ok = job_run(&ctx, &job, &stats, &err);
        stats.worker_peak_bytes = peak_bytes();
        json_print_line(job_reply_create(&ctx, &stats, ok ? NULL : &err), replies);
        stats_free(&stats);
    }
    context_close(&ctx);
    arena_free(&arena);
}

static _Noreturn void become_worker(const WorkerPool *pool, int socket, pid_t supervisor) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor)
        _exit(EXIT_FAILURE);
    signal(SIGPIPE, SIG_IGN);
    for (const Worker *other = pool->items; other < pool->items + pool->size; other++)
        if (other->pid > 0)
            close(other->socket);
    /* Every batch needs about the same memory again; handing it back costs page faults. */
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES / 4);
    serve(pool, socket);
    _exit(EXIT_SUCCESS);
}

static bool spawn(WorkerPool *pool, Worker *worker, Error *err) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL_ERRNO(err, "cannot start a worker");
    fflush(NULL);
    pid_t supervisor = getpid(), pid = fork();
    if (pid == 0) {
        close(ends[0]);
        become_worker(pool, ends[1], supervisor);
    }
    if (pid < 0) {
        error_set_errno(err, "cannot start a worker");
        close(ends[0]);
    }
    close(ends[1]);
    *worker = (Worker){.pid = MAX_OF(pid, 0), .socket = ends[0]};
    return pid > 0;
}

/* Waits until `deadline` for it to leave by itself, and returns its wait status. */
static int reap(Worker *worker, double deadline) {
    int status = 0;
    close(worker->socket);
    while (waitpid(worker->pid, &status, WNOHANG) == 0) {
        if (clock_now() > deadline)
            kill(worker->pid, SIGKILL);
        usleep(REAP_INTERVAL_MICROSECONDS);
    }
    text_free(&worker->reply);
    *worker = (Worker){0};
    return status;
}

uint32_t worker_pool_busy_count(const WorkerPool *pool) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pool->size; i++)
        count += pool->items[i].busy;
    return count;
}

bool worker_pool_assign(WorkerPool *pool, const Job *job, Error *err) {
    assert(worker_pool_busy_count(pool) < pool->size);
    Worker *worker = pool->items;
    while (worker->busy)
        worker++;
    if (!worker->pid && !spawn(pool, worker, err))
        return false;
    worker->busy = true;
    worker->job = *job;
    worker->started_at = clock_now();
    worker->reported_stall = false;
    /* If the worker has died, worker_pool_wait finds its socket closed. */
    send(worker->socket, job, sizeof *job, MSG_NOSIGNAL);
    return true;
}

/* Whether the worker's job has ended. */
static bool receive(Worker *worker, JobReport *report) {
    char chunk[1 << 14];
    ssize_t size = read(worker->socket, chunk, sizeof chunk);
    if (size > 0)
        text_append_bytes(&worker->reply, chunk, (size_t)size);
    if (size > 0 ? chunk[size - 1] != '\n' : size < 0 && errno == EINTR)
        return false;
    *report = (JobReport){.job = worker->job, .seconds = clock_now() - worker->started_at};
    json_t *reply = json_loads(text_string(&worker->reply), 0, NULL);
    report->end = job_reply_read(reply, &report->stats, &report->problem);
    json_decref(reply);
    text_free(&worker->reply);
    worker->busy = false;
    if (report->end == JOB_DONE)
        return true;
    int status = reap(worker, clock_now() + grace_seconds);
    report->crashed =
        WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL && WTERMSIG(status) != SIGHUP;
    if (report->end == JOB_LOST)
        error_set(&report->problem, "a worker died (%s)",
                  WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    return true;
}

bool worker_pool_wait(WorkerPool *pool, double seconds, JobReport *report) {
    Arena scratch = {0};
    struct pollfd *waits = ARENA_ARRAY(&scratch, struct pollfd, pool->size);
    for (uint32_t i = 0; i < pool->size; i++)
        waits[i] = (struct pollfd){pool->items[i].busy ? pool->items[i].socket : -1, POLLIN, 0};
    bool ended = false, ready = poll(waits, pool->size, (int)(seconds * 1000)) > 0;
    for (uint32_t i = 0; ready && !ended && i < pool->size; i++)
        ended = waits[i].revents && receive(&pool->items[i], report);
    arena_free(&scratch);
    return ended;
}

void worker_kill(const Worker *worker) {
    assert(worker->pid > 0);
    kill(worker->pid, SIGKILL);
}

void worker_stop(Worker *worker) {
    assert(worker->pid > 0);
    kill(worker->pid, SIGTERM);
    reap(worker, clock_now() + grace_seconds);
}

void worker_pool_stop(WorkerPool *pool) {
    for (uint32_t i = 0; i < pool->size; i++)
        if (pool->items[i].pid)
            kill(pool->items[i].pid, SIGTERM);
    double deadline = clock_now() + grace_seconds;
    for (uint32_t i = 0; i < pool->size; i++)
        if (pool->items[i].pid)
            reap(&pool->items[i], deadline);
}
