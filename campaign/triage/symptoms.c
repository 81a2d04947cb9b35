#include "campaign/triage/symptoms.h"

#include <stdarg.h>
#include <string.h>

static const char *const aspect_names[ASPECT_COUNT] = {
    [ASPECT_KINDS] = "kinds",
    [ASPECT_RARE_KINDS] = "rare_kinds",
    [ASPECT_OPCODES] = "opcodes",
    [ASPECT_MODIFIERS] = "modifiers",
    [ASPECT_TYPES] = "types",
    [ASPECT_LINKS] = "links",
    [ASPECT_SHAPE] = "shape",
    [ASPECT_CONSTANTS] = "constants",
    [ASPECT_FLOW] = "flow",
    [ASPECT_MISTAKE] = "mistake",
    [ASPECT_MISTAKE_DETAIL] = "mistake_detail",
    [ASPECT_POSSIBLE_MISTAKES] = "possible_mistakes",
    [ASPECT_FAULTY_KIND] = "faulty_kind",
    [ASPECT_MISTAKE_IN_KIND] = "mistake_in_kind",
    [ASPECT_VALUES] = "values",
    [ASPECT_EXTENT] = "extent",
    [ASPECT_ORIGIN] = "origin",
    [ASPECT_WRONG_OPCODE] = "wrong_opcode",
    [ASPECT_WRONG_MODIFIERS] = "wrong_modifiers",
    [ASPECT_SLICE_OPCODES] = "slice_opcodes",
    [ASPECT_SLICE_MODIFIERS] = "slice_modifiers",
    [ASPECT_FAULTY_PASS] = "faulty_pass",
    [ASPECT_CAVEAT] = "caveat",
    [ASPECT_MESSAGE] = "message",
    [ASPECT_DIAGNOSTIC] = "diagnostic",
    [ASPECT_CURES] = "cures",
    [ASPECT_BROAD_CURES] = "broad_cures",
    [ASPECT_NOT_CURES] = "not_cures",
};

static uint32_t place_of(const StringList *list, const char *symptom) {
    uint32_t at = 0;
    while (at < list->count && strcmp(list->items[at], symptom) < 0)
        at++;
    return at;
}

bool symptoms_have(const Symptoms *symptoms, Aspect aspect, const char *symptom) {
    const StringList *list = &symptoms->of[aspect];
    uint32_t at = place_of(list, symptom);
    return at < list->count && string_equal(list->items[at], symptom);
}

void symptoms_add(Arena *arena, Symptoms *symptoms, Aspect aspect, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *symptom = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    uint32_t at = place_of(&symptoms->of[aspect], symptom);
    if (!symptoms_have(symptoms, aspect, symptom))
        LIST_INSERT(arena, &symptoms->of[aspect], at, symptom);
}

const char *symptoms_common(const Symptoms *a, Aspect of_a, const Symptoms *b, Aspect of_b) {
    LIST_EACH(symptom, &a->of[of_a]) {
        if (symptoms_have(b, of_b, *symptom))
            return *symptom;
    }
    return NULL;
}

void symptoms_print(const Symptoms *symptoms, Aspect aspect, Text *out) {
    LIST_EACH(symptom, &symptoms->of[aspect]) {
        text_printf(out, "%s;", *symptom);
    }
}

json_t *symptoms_to_json(const Symptoms *symptoms) {
    json_t *object = json_object();
    for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        if (!symptoms->of[aspect].count)
            continue;
        json_t *list = json_array();
        LIST_EACH(symptom, &symptoms->of[aspect]) {
            json_array_append_new(list, json_text(*symptom));
        }
        json_object_set_new(object, aspect_names[aspect], list);
    }
    return object;
}

Symptoms symptoms_from_json(Arena *arena, const json_t *object) {
    Symptoms symptoms = {0};
    for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        const json_t *symptom;
        JSON_EACH(symptom, json_object_get(object, aspect_names[aspect])) {
            if (json_is_string(symptom))
                symptoms_add(arena, &symptoms, aspect, "%s", json_string_value(symptom));
        }
    }
    return symptoms;
}
