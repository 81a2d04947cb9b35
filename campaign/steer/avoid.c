#include "campaign/steer/avoid.h"

#include "core/base/random.h"
#include "reducer/pass.h"

/* A focused run may have a barred pattern in every kernel; it then gets what it asked for. */
enum { MOST_DRAWS = 8 };
/* A search gives one match for each root, and its other source may make a second. */
enum { MOST_ROUNDS = 2 };

void avoidance_add(Arena *arena, Avoidance *avoidance, const Pattern *pattern) {
    bool has_links = pattern->node_count && pattern->nodes[0].link_count;
    LIST_PUSH(arena, has_links ? &avoidance->hidden : &avoidance->barred, *pattern);
    if (!has_links && pattern->node_count)
        LIST_PUSH(arena, &avoidance->operations, pattern->nodes[0].operation);
}

static PatternList patterns_present(const PatternList *patterns, const MatchIndex *match_index) {
    PatternList present = {0};
    LIST_EACH(pattern, patterns) {
        if (pattern_find(pattern, match_index).count)
            LIST_PUSH(match_index->arena, &present, *pattern);
    }
    return present;
}

bool avoidance_apply(const Avoidance *avoidance, Arena *arena, Kernel *kernel) {
    if (!avoidance->hidden.count && !avoidance->barred.count)
        return true;
    Arena scratch = {0};
    IndexedKernel indexed = {*kernel, match_index_create(&scratch, kernel->module)};
    bool is_allowed = !patterns_present(&avoidance->barred, &indexed.match_index).count;
    PatternList present = patterns_present(&avoidance->hidden, &indexed.match_index);
    for (uint32_t round = 0; is_allowed && present.count && round < MOST_ROUNDS; round++) {
        uint32_t last_id = 0;
        module_number_instrs(kernel->module, &last_id);
        *kernel = neutralise_patterns(&indexed, &present, arena);
        indexed = (IndexedKernel){*kernel, match_index_create(&scratch, kernel->module)};
        present = patterns_present(&present, &indexed.match_index);
    }
    arena_free(&scratch);
    return is_allowed;
}

Kernel generate_avoiding(const Avoidance *avoidance, Arena *arena, GeneratorOptions *options) {
    options->filter.barred = avoidance->operations;
    for (uint32_t draws = 1;; draws++) {
        Kernel kernel = generate_kernel(arena, options, NULL);
        if (avoidance_apply(avoidance, arena, &kernel) || draws == MOST_DRAWS)
            return kernel;
        options->seed = random_mix(options->seed, draws);
    }
}
