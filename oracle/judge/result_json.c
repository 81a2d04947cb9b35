#include "oracle/judge/result_json.h"

#include <inttypes.h>

#include "oracle/judge/outputs.h"

const char *run_status_name(RunStatus status) {
    static const char *const names[] = {
        [RUN_OK] = "ok",
        [RUN_UNDEFINED] = "undefined",
        [RUN_UNSPECIFIED] = "unspecified",
        [RUN_UNSUPPORTED] = "unsupported",
        [RUN_HANG] = "hang",
        [RUN_FAULT] = "fault",
    };
    return names[status];
}

static void set_by_index(json_t *object, uint32_t index, json_t *value) {
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%u", index);
    json_object_set_new(object, key, value);
}

json_t *buffers_json(const Launch *launch, const Outcome *outcome, const Outcome *expected) {
    if (!outcome->buffers)
        return json_null();
    json_t *buffers = json_object();
    for (OutputPosition at = {0}; at.argument < launch->args.count; at.argument++) {
        const Arg *arg = &launch->args.items[at.argument];
        if (arg->kind != ARG_BUFFER)
            continue;
        json_t *elements = json_array();
        for (at.element = 0; at.element < arg->count; at.element++) {
            uint64_t bits =
                output_bits(launch, outcome, at) & output_known_bits(launch, expected, at);
            json_array_append_new(elements,
                                  json_sprintf("0x%0*" PRIx64, (int)arg->type->bits / 4, bits));
        }
        set_by_index(buffers, at.argument, elements);
    }
    return buffers;
}

static json_t *unspecified_json(const Launch *launch, const Outcome *expected) {
    json_t *buffers = json_object();
    for (OutputPosition at = {0}; expected->buffers && at.argument < expected->buffer_count;
         at.argument++) {
        if (!expected->buffers[at.argument].known)
            continue;
        json_t *elements = json_array();
        for (at.element = 0; at.element < launch->args.items[at.argument].count; at.element++)
            if (!output_is_specified(launch, expected, at))
                json_array_append_new(elements, json_integer(at.element));
        set_by_index(buffers, at.argument, elements);
    }
    return buffers;
}

json_t *reference_json(const Launch *launch, const Outcome *expected) {
    return json_pack("{s:s, s:o, s:o, s:o, s:o}", "status", run_status_name(expected->status),
                     "detail", json_text(expected->detail), "hash",
                     expected->buffers ? json_hash(outputs_hash(expected, expected)) : json_null(),
                     "args", buffers_json(launch, expected, expected), "unspecified",
                     unspecified_json(launch, expected));
}

json_t *judgement_json(const Judge *judge, const Launch *launch, const Judgement *judgement) {
    Arena scratch = {0};
    const struct {
        const char *key, *text;
    } fields[] = {
        {"target", target_name(&scratch, judge_target(judge))},
        {"compiler", judge_compiler_version(judge)},
        {"runner", judge_runner_name(judge)},
        {"device", judge_runner_description(judge)},
        {"verdict", verdict_name(judgement->verdict)},
        {"evidence", evidence_name(judgement->evidence)},
        {"control", judgement->control},
        {"stage", judgement->stage},
        {"detail", judgement->detail},
    };
    json_t *result = json_object();
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_object_set_new(result, fields[i].key, json_text(fields[i].text));
    json_object_set_new(result, "hash",
                        judgement->actual.buffers ? json_hash(judgement->actual_hash)
                                                  : json_null());
    json_object_set_new(result, "args",
                        buffers_json(launch, &judgement->actual, &judgement->expected));
    arena_free(&scratch);
    return result;
}
