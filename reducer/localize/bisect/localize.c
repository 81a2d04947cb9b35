#include "reducer/localize/bisect/localize.h"

#include <string.h>

#include "oracle/versions/survey.h"

bool localize_bug(const Bug *bug, Arena *arena, const LocalizeOptions *options,
                  Localization *localization, Error *err) {
    *localization = (Localization){0};
    Culprit *culprit = &localization->culprit;
    if (!explain_bug(bug->judge, arena, &bug->kernel, &bug->judgement, &localization->explanation,
                     err))
        return false;
    if (verdict_blames_code(bug->judgement.verdict))
        localization->slice = slice_fault(bug, arena, &options->judge);
    if (!culprit_of_bug(bug, arena, culprit, err) ||
        !change_find(bug, arena, culprit, &localization->change, err))
        return false;
    for (unsigned level = 0; culprit->kind == CULPRIT_LEVELS && level < LEVEL_COUNT; level++)
        variants_add(bug, arena, "level", arena_printf(arena, "O%u", level), culprit->levels[level],
                     &localization->variants);
    if (options->quick)
        return true;
    if (!cures_find(bug->judge, arena, &bug->kernel, &bug->judgement, 1, &localization->cures,
                    err) ||
        !variants_try(bug, arena, &options->judge, &localization->variants, err) ||
        !versions_survey(bug->judge, arena, &bug->kernel, &bug->judgement, &localization->versions,
                         err))
        return false;
    variants_add_versions(arena, &localization->versions, &localization->variants);
    return true;
}

static void add_row(Text *text, const char *label, const char *value) {
    if (value)
        text_printf(text, "%-9s%s\n", label, value);
}

static const char *with_number(Arena *arena, const char *pass, const Culprit *culprit) {
    return arena_printf(arena, "%s (number %u for -opt-bisect-limit)", pass, culprit->pass_number);
}

static const char *describe_pass(Arena *arena, const Culprit *culprit) {
    static const char *const evidence[] = {
        [CULPRIT_CRASHED_PASS] = "named by the compiler as it died",
        [CULPRIT_WRONG_IR] = "the IR is right before it, and wrong after it",
        [CULPRIT_INVALID_MIR] = "-verify-machineinstrs fails after it: ",
        [CULPRIT_OMITTED_PASS] = "the fault goes if llc stops before it and starts again after it",
        [CULPRIT_REPLACED_PASS] = "the fault goes if another does its work",
    };
    if (culprit->kind == CULPRIT_BISECTED_PASS)
        return with_number(arena, culprit->pass, culprit);
    if (culprit->kind == CULPRIT_REQUIRED_PASS)
        return culprit->exposing_pass
                   ? "one that cannot be skipped (the IR is still right when its optimisation ends)"
                   : "one that cannot be skipped (the fault stays with -opt-bisect-limit=0)";
    return culprit->pass ? arena_printf(arena, "%s (%s%s)", culprit->pass, evidence[culprit->kind],
                                        culprit->complaint ? culprit->complaint : "")
                         : NULL;
}

static void add_cures(Text *text, const Cures *cures) {
    LIST_EACH(arguments, &cures->arguments) {
        add_row(text, arguments == cures->arguments.items ? "cures:" : "", *arguments);
    }
    if (cures->tried.count && !cures->curing.count)
        text_printf(text, "%-9snone of %u switches\n", "cures:", cures->tried.count);
}

const char *localization_describe_culprit(Arena *arena, const Localization *localization) {
    const Culprit *culprit = &localization->culprit;
    const Change *change = &localization->change;
    Text text = {0};
    add_row(&text, "stage:",
            culprit->stage ? culprit->stage : "unknown: the reference cannot run a stage's output");
    add_row(&text, "pass:", describe_pass(arena, culprit));
    if (culprit->exposing_pass)
        add_row(&text, "exposed:",
                arena_printf(arena, "by %s", with_number(arena, culprit->exposing_pass, culprit)));
    if (culprit->kind == CULPRIT_LEVELS)
        add_row(&text, "levels:", culprit_levels(arena, culprit));
    if (change->counter)
        add_row(&text, "rewrite:",
                arena_printf(arena, "number %u of the debug counter %s", change->rewrite,
                             change->counter));
    add_row(&text, "right:", change->right_arguments);
    add_row(&text, "wrong:", change->wrong_arguments);
    add_cures(&text, &localization->cures);
    return text_finish(&text, arena).data;
}

const char *localization_describe_variants(Arena *arena, const Localization *localization) {
    int aspect_width = 0, name_width = 0;
    LIST_EACH(variant, &localization->variants) {
        aspect_width = MAX_OF(aspect_width, (int)strlen(variant->aspect));
        name_width = MAX_OF(name_width, (int)strlen(variant->name));
    }
    Text text = {0};
    LIST_EACH(variant, &localization->variants) {
        text_printf(&text, "%-*s  %-*s  %s%s%s%s\n", aspect_width, variant->aspect, name_width,
                    variant->name, verdict_name(variant->verdict), variant->sibling ? " as " : "",
                    variant->sibling ? variant->sibling : "",
                    variant->is_emulated ? " (emulated)" : "");
    }
    return text.size ? text_finish(&text, arena).data : NULL;
}

const char *localization_describe_slice(Arena *arena, const Localization *localization) {
    const Slice *slice = &localization->slice;
    if (!slice->instructions)
        return NULL;
    if (slice->is_whole)
        return arena_printf(arena, "The functions that %s wrote for the source's own",
                            slice->frontend);
    if (slice->wrong.slice.count)
        return arena_printf(
            arena, "%u of the %u instructions %s in thread %u (as emulated, without addresses)",
            slice->instructions, slice->listed,
            slice->wrong.is_missing ? "decide that a store is left out"
                                    : "feed the first wrong output",
            slice->wrong.thread);
    return arena_printf(
        arena, "%u of the %u instructions%s can feed %s (a static slice, %s addresses)",
        slice->instructions, slice->listed,
        slice->frontend ? arena_printf(arena, " that %s wrote", slice->frontend) : "",
        slice->is_for_one_store ? "the first wrong output" : "what is stored",
        slice->follows_addresses ? "with" : "without");
}

static bool has_first_wrong(const Slice *slice) {
    return slice->wrong.slice.count && slice->wrong.first != NO_INDEX;
}

const char *localization_slice_text(Arena *arena, const Localization *localization) {
    const Slice *slice = &localization->slice;
    Text text = {0};
    for (uint32_t i = 0; i < slice->lines.count; i++) {
        text_append(&text, slice->lines.items[i]);
        if (has_first_wrong(slice) && i == slice->wrong.first)
            text_printf(&text, "  <-- %s", wrong_value_describe(arena, &slice->wrong));
        text_append_char(&text, '\n');
    }
    return text.size ? text_finish(&text, arena).data : NULL;
}

static json_t *strings_json(const StringList *strings) {
    json_t *array = json_array();
    LIST_EACH(string, strings) {
        json_array_append_new(array, json_text(*string));
    }
    return array;
}

static json_t *word_json(bool is_known, uint32_t word) {
    return is_known ? json_sprintf("0x%08x", word) : json_null();
}

static json_t *first_wrong_json(const WrongValue *wrong) {
    const TracedInstruction *first = &wrong->slice.items[wrong->first];
    return json_pack("{s:I, s:s, s:o, s:o, s:I, s:o, s:o}", "index", (json_int_t)wrong->first,
                     "kind", wrong_kind_name(wrong->kind), "opcode", json_text(first->opcode),
                     "modifiers", strings_json(&first->modifiers), "thread",
                     (json_int_t)wrong->thread, "value", word_json(wrong->has_value, wrong->value),
                     "right_value", word_json(wrong->has_right_value, wrong->right_value));
}

static json_t *slice_json(const Slice *slice) {
    const char *kind = slice->wrong.slice.count ? "dynamic"
                       : slice->is_whole        ? "functions"
                                                : "static";
    return json_pack("{s:s, s:o, s:I, s:o, s:o}", "kind", kind, "lines",
                     strings_json(&slice->lines), "listed", (json_int_t)slice->listed, "problem",
                     json_text(slice->problem), "first_wrong",
                     has_first_wrong(slice) ? first_wrong_json(&slice->wrong) : json_null());
}

static json_t *cures_json(const Cures *cures) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < cures->curing.count; i++)
        json_array_append_new(list, json_pack("{s:s, s:s}", "name", cures->curing.items[i],
                                              "arguments", cures->arguments.items[i]));
    if (cures->tried.count)
        return list;
    json_decref(list);
    return json_null();
}

json_t *localization_json(const Localization *localization) {
    const Culprit *culprit = &localization->culprit;
    const Change *change = &localization->change;
    Arena scratch = {0};
    json_t *variants = json_array();
    LIST_EACH(variant, &localization->variants) {
        json_array_append_new(variants, json_pack("{s:s, s:o, s:s, s:b, s:o}", "aspect",
                                                  variant->aspect, "name", json_text(variant->name),
                                                  "verdict", verdict_name(variant->verdict),
                                                  "emulated", variant->is_emulated, "sibling",
                                                  json_text(variant->sibling)));
    }
    json_t *rewrite = change->counter ? json_pack("{s:s, s:I}", "counter", change->counter,
                                                  "number", (json_int_t)change->rewrite)
                                      : json_null();
    json_t *object = json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "culprit",
        json_text(culprit_name(&scratch, culprit)), "stage", json_text(culprit->stage), "pass",
        json_text(culprit->pass), "pass_number",
        culprit->pass_number ? json_integer(culprit->pass_number) : json_null(), "rewrite", rewrite,
        "right_arguments", json_text(change->right_arguments), "wrong_arguments",
        json_text(change->wrong_arguments), "before", json_text(change->before), "after",
        json_text(change->after), "variants", variants, "versions",
        versions_to_json(&localization->versions), "slice", slice_json(&localization->slice));
    json_object_set_new(object, "explanation", explanation_json(&localization->explanation));
    json_object_set_new(object, "exposing_pass", json_text(culprit->exposing_pass));
    json_object_set_new(object, "cures", cures_json(&localization->cures));
    arena_free(&scratch);
    return object;
}
