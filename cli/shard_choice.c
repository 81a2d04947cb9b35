#include "cli/shard_choice.h"

#include <stdlib.h>
#include <string.h>

bool option_shard(Arena *arena, UNUSED const Option *option, const char *value, void *field,
                  Error *err) {
    char *rest = arena_string(arena, value);
    uint64_t index, count;
    if (!string_to_u64(strsep(&rest, "/"), &index) || !rest || !string_to_u64(rest, &count) ||
        index >= count || count > INT32_MAX)
        return FAIL(err, "--shard takes I/N with I from 0 to N-1, not '%s'", value);
    *(ShardChoice *)field = (ShardChoice){(uint32_t)index, (uint32_t)count};
    return true;
}

static uint64_t variable(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    uint64_t value;
    return text && string_to_u64(text, &value) && value <= INT32_MAX ? value : otherwise;
}

bool shard_from_slurm(ShardChoice *shard, Error *err) {
    if (shard->count || !getenv("SLURM_ARRAY_TASK_ID"))
        return true;
    uint64_t task = variable("SLURM_ARRAY_TASK_ID", UINT64_MAX),
             count = variable("SLURM_ARRAY_TASK_COUNT", 0);
    uint64_t first = variable("SLURM_ARRAY_TASK_MIN", 0),
             step = MAX_OF(variable("SLURM_ARRAY_TASK_STEP", 1), 1);
    uint64_t last = first + (count - 1) * step;
    if (!count || task < first || task > last || (task - first) % step ||
        variable("SLURM_ARRAY_TASK_MAX", last) != last)
        return FAIL(
            err,
            "this Slurm array is not one even range, so the shard is unclear; give --shard I/N");
    *shard = (ShardChoice){(uint32_t)((task - first) / step), (uint32_t)count};
    return true;
}
