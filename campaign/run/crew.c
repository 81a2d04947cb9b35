#include "campaign/run/crew.h"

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

#include "core/base/clock.h"
#include "core/base/stop.h"

enum { KEPT_HEAP_BYTES = 64 << 20, REAP_INTERVAL_MICROSECONDS = 5000 };
static const double grace_seconds = 1;

Crew crew_create(Arena *arena, const CampaignOptions *options, const Roster *roster,
                 const char *shard_folder) {
    return (Crew){options, shard_folder, roster, ARENA_ARRAY(arena, CrewMember, options->workers),
                  options->workers};
}

static uint64_t peak_bytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * 1024;
}

static void serve(const Crew *crew, int socket) {
    FILE *answers = fdopen(socket, "w");
    Arena arena = {0};
    Workbench bench = workbench_create(&arena, crew->options, crew->roster, crew->shard_folder);
    Job job;
    for (bool ok = answers != NULL;
         ok && !stop_requested() && recv(socket, &job, sizeof job, MSG_WAITALL) == sizeof job;) {
        Stats stats = {0};
        Error err;
        json_t *answer = json_object();
        ok = job_run(&bench, &job, &stats, &err);
        stats.worker_peak_bytes = peak_bytes();
        if (ok)
            stats_to_json(&stats, answer);
        else
            json_object_update_new(answer,
                                   json_pack("{s:o, s:b}", "problem", json_text(err.message),
                                             "outdated", bench.is_outdated));
        json_print_line(answer, answers);
        stats_free(&stats);
    }
    workbench_close(&bench);
    arena_free(&arena);
}

static _Noreturn void become_worker(const Crew *crew, int socket, pid_t supervisor) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor)
        _exit(EXIT_FAILURE);
    signal(SIGPIPE, SIG_IGN);
    for (const CrewMember *other = crew->members; other < crew->members + crew->size; other++)
        if (other->pid > 0)
            close(other->socket);
    /* Every batch needs about the same memory again; handing it back costs page faults. */
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES / 4);
    serve(crew, socket);
    _exit(EXIT_SUCCESS);
}

static bool hire(Crew *crew, CrewMember *member, Error *err) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL_ERRNO(err, "cannot start a worker");
    fflush(NULL);
    pid_t supervisor = getpid(), pid = fork();
    if (pid == 0) {
        close(ends[0]);
        become_worker(crew, ends[1], supervisor);
    }
    if (pid < 0) {
        error_set_errno(err, "cannot start a worker");
        close(ends[0]);
    }
    close(ends[1]);
    *member = (CrewMember){.pid = MAX_OF(pid, 0), .socket = ends[0]};
    return pid > 0;
}

/* Waits until `deadline` for it to leave by itself, and returns its wait status. */
static int release(CrewMember *member, double deadline) {
    int status = 0;
    close(member->socket);
    while (waitpid(member->pid, &status, WNOHANG) == 0) {
        if (clock_now() > deadline)
            kill(member->pid, SIGKILL);
        usleep(REAP_INTERVAL_MICROSECONDS);
    }
    text_free(&member->answer);
    *member = (CrewMember){0};
    return status;
}

uint32_t crew_busy_count(const Crew *crew) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < crew->size; i++)
        count += crew->members[i].busy;
    return count;
}

bool crew_assign(Crew *crew, const Job *job, Error *err) {
    assert(crew_busy_count(crew) < crew->size);
    CrewMember *member = crew->members;
    while (member->busy)
        member++;
    if (!member->pid && !hire(crew, member, err))
        return false;
    member->busy = true;
    member->job = *job;
    member->started_at = clock_now();
    member->reported_stall = false;
    /* If the worker has died, crew_wait finds its socket closed. */
    send(member->socket, job, sizeof *job, MSG_NOSIGNAL);
    return true;
}

static void read_answer(const CrewMember *member, JobReport *report) {
    json_t *answer = json_loads(text_string(&member->answer), 0, NULL);
    const char *problem = json_string_value(json_object_get(answer, "problem"));
    report->end = problem ? JOB_FAILED : JOB_LOST;
    if (json_is_true(json_object_get(answer, "outdated")))
        report->end = JOB_OUTDATED;
    if (problem)
        error_set(&report->problem, "%s", problem);
    else if (answer && stats_add_json(&report->stats, answer))
        report->end = JOB_DONE;
    json_decref(answer);
}

/* Whether the member's job has ended. */
static bool receive(CrewMember *member, JobReport *report) {
    char chunk[1 << 14];
    ssize_t size = read(member->socket, chunk, sizeof chunk);
    if (size > 0)
        text_append_bytes(&member->answer, chunk, (size_t)size);
    if (size > 0 ? chunk[size - 1] != '\n' : size < 0 && errno == EINTR)
        return false;
    *report = (JobReport){.job = member->job, .seconds = clock_now() - member->started_at};
    read_answer(member, report);
    text_free(&member->answer);
    member->busy = false;
    if (report->end == JOB_DONE)
        return true;
    int status = release(member, clock_now() + grace_seconds);
    report->crashed =
        WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL && WTERMSIG(status) != SIGHUP;
    if (report->end == JOB_LOST)
        error_set(&report->problem, "a worker died (%s)",
                  WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    return true;
}

bool crew_wait(Crew *crew, double seconds, JobReport *report) {
    Arena scratch = {0};
    struct pollfd *waits = ARENA_ARRAY(&scratch, struct pollfd, crew->size);
    for (uint32_t i = 0; i < crew->size; i++)
        waits[i] = (struct pollfd){crew->members[i].busy ? crew->members[i].socket : -1, POLLIN, 0};
    bool ended = false, ready = poll(waits, crew->size, (int)(seconds * 1000)) > 0;
    for (uint32_t i = 0; ready && !ended && i < crew->size; i++)
        ended = waits[i].revents && receive(&crew->members[i], report);
    arena_free(&scratch);
    return ended;
}

void crew_kill(const CrewMember *member) {
    kill(member->pid, SIGKILL);
}

void crew_dismiss(Crew *crew) {
    for (uint32_t i = 0; i < crew->size; i++)
        if (crew->members[i].pid)
            kill(crew->members[i].pid, SIGTERM);
    double deadline = clock_now() + grace_seconds;
    for (uint32_t i = 0; i < crew->size; i++)
        if (crew->members[i].pid)
            release(&crew->members[i], deadline);
}
