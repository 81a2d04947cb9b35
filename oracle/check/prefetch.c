#include "oracle/check/prefetch.h"

#include <sys/stat.h>

enum { LARGEST_FILE = 32 << 10 };

typedef struct Workload {
    Judge *judge;
    LIST(const Module *) modules;
} Workload;
typedef LIST(Workload) WorkloadList;

/* A pipe can be read only once, and a front end is slow. A folder may be a finding's. */
static bool is_cheap_to_read_twice(const char *path) {
    struct stat status;
    return source_kind_of_name(path) != SOURCE_CPP && !file_is_binary(path) &&
           stat(path, &status) == 0 &&
           (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && status.st_size <= LARGEST_FILE));
}

static Workload *workload_of(Arena *arena, WorkloadList *workloads, Judge *judge) {
    LIST_EACH(workload, workloads) {
        if (workload->judge == judge)
            return workload;
    }
    LIST_PUSH(arena, workloads, (Workload){judge});
    return &workloads->items[workloads->count - 1];
}

static JudgeList judges_for(Arena *arena, JudgePool *pool, const InputKernel *input,
                            const JudgeSettings *settings) {
    JudgeList judges = {0};
    Error ignored;
    TargetList builds = input_targets(arena, input, &(JudgeSettings){input->builds});
    LIST_EACH(target, &builds) {
        if (target->kind == input->target.kind)
            (void)judge_pool_get(pool, arena, settings, target, &judges, &ignored);
    }
    return judges;
}

void prefetch_inputs(JudgePool *pool, const InputPath *paths, uint32_t count,
                     const InputOptions *options, const JudgeSettings *judges) {
    if (options->launch_from)
        return;
    Arena arena = {0};
    InputOptions as_written = *options;
    as_written.never_infer = true;
    WorkloadList workloads = {0};
    for (uint32_t i = 0; i < count; i++) {
        LoadedFile file;
        Error ignored;
        if (!is_cheap_to_read_twice(paths[i].name) ||
            !input_load_all(&arena, &paths[i], &as_written, judges, &file, &ignored))
            continue;
        LIST_EACH(input, &file.inputs) {
            JudgeList chosen = judges_for(&arena, pool, input, judges);
            LIST_EACH(judge, &chosen) {
                Workload *workload = workload_of(&arena, &workloads, *judge);
                LIST_PUSH(&arena, &workload->modules, input->kernel.module);
            }
        }
    }
    LIST_EACH(workload, &workloads) {
        judge_prefetch(workload->judge, workload->modules.items, workload->modules.count,
                       !judges->omits_controls);
    }
    arena_free(&arena);
}
