#include "campaign/context/child_job.h"

#include <stdlib.h>
#include <unistd.h>

json_t *job_reply_create(const WorkerContext *ctx, const Stats *stats, const Error *problem) {
    if (problem)
        return json_pack("{s:o, s:b}", "problem", json_text(problem->message), "outdated",
                         ctx->is_outdated);
    json_t *reply = json_object();
    stats_to_json(stats, reply);
    return reply;
}

JobEnd job_reply_read(const json_t *reply, Stats *stats, Error *problem) {
    const char *message = json_string_value(json_object_get(reply, "problem"));
    if (!message)
        return reply && stats_add_json(stats, reply) ? JOB_DONE : JOB_LOST;
    error_set(problem, "%s", message);
    return json_is_true(json_object_get(reply, "outdated")) ? JOB_OUTDATED : JOB_FAILED;
}

static int become_child(void *untyped) {
    const ChildJob *job = untyped;
    Arena arena = {0};
    WorkerContext ctx = context_create(&arena, job->options, job->gpus, job->shard_folder);
    job->run(&ctx, job->argument);
    return EXIT_FAILURE;
}

JobEnd child_job_run(Arena *arena, ChildJob job, ChildResult *result, Stats *stats,
                     Error *problem) {
    ProcessSpec spec = {
        .argv = (const char *const[]){job.name, NULL}, .function = become_child, .context = &job};
    *result = (ChildResult){0};
    if (!process_run(arena, &spec, &result->process, problem))
        return JOB_FAILED;
    result->reply = json_loads(result->process.output.data, 0, NULL);
    return job_reply_read(result->reply, stats, problem);
}

void child_job_exit(WorkerContext *ctx, json_t *reply) {
    json_print_line(reply, stdout);
    bool is_sent = fflush(stdout) == 0;
    context_close(ctx);
    _exit(is_sent ? EXIT_SUCCESS : EXIT_FAILURE);
}
