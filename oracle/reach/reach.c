#include "oracle/reach/reach.h"

static const struct {
    const char *name, *words;
    const char *before_needs; /* NULL if the kind names no instruction */
} kinds[REACH_KIND_COUNT] = {
    [REACH_SOURCE] = {"source", "seen from plain source"},
    [REACH_IR] = {"ir", "plain IR"},
    [REACH_TARGET_IR] = {"target-ir", "IR that is particular to the target", "IR that needs "},
    [REACH_EMITTED_PTX] = {"emitted-ptx", "PTX that compilers emit"},
    [REACH_INLINE_PTX] = {"inline-ptx", "needs inline PTX", "needs inline PTX for "},
};

const char *reach_describe(Arena *arena, Reach reach) {
    const char *opening = kinds[reach.kind].before_needs;
    return opening && reach.needs ? arena_printf(arena, "%s%s", opening, reach.needs)
                                  : kinds[reach.kind].words;
}

void reach_to_json(Reach reach, json_t *object) {
    json_object_set_new(object, "reach", json_text(kinds[reach.kind].name));
    json_object_set_new(object, "reach_needs", json_text(reach.needs));
}

Reach reach_from_json(const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "reach"));
    for (ReachKind kind = REACH_SOURCE; name && kind < REACH_KIND_COUNT; kind++)
        if (string_equal(name, kinds[kind].name))
            return (Reach){kind, json_string_value(json_object_get(object, "reach_needs"))};
    return (Reach){REACH_UNKNOWN};
}
