#include "cli/focus.h"

#include <string.h>

#include "generator/features.h"

static bool option_names(Arena *arena, const Option *option, const char *value, void *field,
                         Error *err) {
    StringList *names = field;
    for (char *rest = arena_string(arena, value); rest;) {
        const char *name = strsep(&rest, ",");
        uint32_t at = 0;
        if (!*name)
            return FAIL(err, "%s takes names such as loops,f16, not '%s'", option->name, value);
        while (at < names->count && strcmp(names->items[at], name) < 0)
            at++;
        if (at == names->count || !string_equal(names->items[at], name))
            LIST_INSERT(arena, names, at, name);
    }
    return true;
}

const Option focus_options[] = {
    {"--disable", 0, "NAME,...", option_names, offsetof(Focus, disable),
     "generate none of these features or instructions, such as f64,bfe"},
    {"--only", 0, "NAME,...", option_names, offsetof(Focus, only),
     "generate only these, such as loops,prmt"},
    {NULL},
};

static bool refuse_name(const char *name, Error *err) {
    Text features = {0};
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        text_printf(&features, " %s", feature_name(feature));
    error_set(err,
              "'%s' is neither a feature nor a computing, warp or matrix instruction of the "
              "target. Memory, atomics and control flow go by feature. The features are:%s",
              name, text_string(&features));
    text_free(&features);
    return false;
}

static bool check_names(const StringList *names, const TargetList *targets, Error *err) {
    LIST_EACH(name, names) {
        bool is_known = false;
        LIST_EACH(target, targets) {
            GeneratorOptions options = generator_options_for_target(target);
            is_known = is_known || focus_knows(&options, *name);
        }
        if (!is_known)
            return refuse_name(*name, err);
    }
    return true;
}

bool focus_check(const Focus *focus, const TargetList *targets, Error *err) {
    Arena scratch = {0};
    bool ok = check_names(&focus->disable, targets, err) && check_names(&focus->only, targets, err);
    LIST_EACH(name, &focus->only) {
        LIST_EACH(other, &focus->disable) {
            ok = ok && (!string_equal(*name, *other) ||
                        FAIL(err, "'%s' is in both --only and --disable", *name));
        }
    }
    LIST_EACH(target, targets) {
        GeneratorOptions options = generator_options_for_target(target);
        ok = ok && (focus_apply(&scratch, focus, &options) ||
                    FAIL(err, "--only leaves nothing to generate for %s; choose targets with -t",
                         target_portable_name(&scratch, target)));
    }
    arena_free(&scratch);
    return ok;
}
