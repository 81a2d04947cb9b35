#include "oracle/judge/pool.h"

static bool is_same_target(Arena *arena, const Target *a, const Target *b) {
    return string_equal(target_name(arena, a), target_name(arena, b)) &&
           string_equal(a->installed ? a->installed : "", b->installed ? b->installed : "");
}

static bool append_matching(const JudgePool *pool, Arena *arena, const Target *target,
                            JudgeList *judges) {
    uint32_t before = judges->count;
    LIST_EACH(judge, &pool->judges) {
        if (is_same_target(arena, judge_target(*judge), target))
            LIST_PUSH(arena, judges, *judge);
    }
    return judges->count > before;
}

bool judge_pool_get(JudgePool *pool, Arena *arena, const JudgeSettings *settings,
                    const Target *target, JudgeList *judges, Error *err) {
    if (append_matching(pool, arena, target, judges))
        return true;
    Target lasting;
    if (!target_parse(&pool->arena, target_name(arena, target), &lasting, err))
        return false;
    lasting.installed = target->installed ? arena_string(&pool->arena, target->installed) : NULL;
    uint32_t before = pool->judges.count;
    if (judges_open(&pool->arena, &lasting, &settings->options, settings->both_runners,
                    &pool->judges, err)) {
        if (pool->on_open)
            pool->on_open(settings, target);
        return append_matching(pool, arena, target, judges);
    }
    while (pool->judges.count > before)
        judge_close(pool->judges.items[--pool->judges.count]);
    return false;
}

Judge *judge_pool_get_control(JudgePool *pool, Arena *arena, const JudgeSettings *settings,
                              const Judge *judge, Error *err) {
    Target other = *judge_target(judge);
    other.shipped = false;
    other.level = other.level ? 0 : other.kind->default_level;
    JudgeList controls = {0};
    if (!judge_pool_get(pool, arena, settings, &other, &controls, err))
        return NULL;
    return controls.items[judge_uses_hardware(judge) ? 0 : controls.count - 1];
}

void judge_pool_close(JudgePool *pool) {
    LIST_EACH(judge, &pool->judges) {
        judge_close(*judge);
    }
    arena_free(&pool->arena);
    *pool = (JudgePool){0};
}
