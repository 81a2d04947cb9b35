#include "oracle/recording/recording.h"

#include <string.h>

#include "core/program/launch_flags.h"
#include "oracle/judge/outputs.h"
#include "oracle/judge/result_json.h"

enum { RECORDING_FORMAT = 1 };

json_t *recording_to_json(const Recording *recording) {
    Arena scratch = {0};
    Text launch = {0};
    launch_print(&recording->launch, &launch);
    const Outcome *outcome = &recording->outcome;
    json_t *json =
        json_pack("{s:i, s:o, s:o, s:o, s:o, s:s, s:o, s:o, s:o}", "format", RECORDING_FORMAT,
                  "name", json_text(recording->name), "target",
                  json_text(target_comment_name(&scratch, &recording->target)), "compiler",
                  json_text(recording->compiler), "device", json_text(recording->device), "status",
                  run_status_name(outcome->status), "launch", json_text(text_string(&launch)),
                  "kernel", json_text(recording->text.data), "args",
                  outcome->status == RUN_OK ? buffers_json(&recording->launch, outcome, outcome)
                                            : json_null());
    text_free(&launch);
    arena_free(&scratch);
    return json;
}

static bool parse_buffer(Arena *arena, const json_t *elements, const Arg *arg, Buffer *buffer) {
    size_t size = arg_buffer_bytes(arg), width = arg->type->bits / 8;
    *buffer = (Buffer){arena_alloc(arena, size, 1), size};
    if (json_array_size(elements) != arg->count)
        return false;
    for (uint32_t i = 0; i < arg->count; i++) {
        const char *text = json_string_value(json_array_get(elements, i));
        uint64_t bits;
        if (!text || !string_to_u64(text, &bits))
            return false;
        memcpy(buffer->bytes + i * width, &bits, width);
    }
    return true;
}

static bool parse_outcome(Arena *arena, const char *status, const json_t *args,
                          Recording *recording, Error *err) {
    Outcome *outcome = &recording->outcome;
    if (string_equal(status, run_status_name(RUN_HANG)))
        outcome->status = RUN_HANG;
    else if (string_equal(status, run_status_name(RUN_FAULT)))
        outcome->status = RUN_FAULT;
    else if (!string_equal(status, run_status_name(RUN_OK)))
        return FAIL(err, "the status must be ok, hang or fault");
    if (outcome->status != RUN_OK)
        return true;
    outcome->buffer_count = recording->launch.args.count;
    outcome->buffers = ARENA_ARRAY(arena, Buffer, outcome->buffer_count);
    for (uint32_t i = 0; i < outcome->buffer_count; i++) {
        const Arg *arg = &recording->launch.args.items[i];
        const json_t *elements = json_object_get(args, arena_printf(arena, "%u", i));
        if (arg->kind == ARG_BUFFER && !parse_buffer(arena, elements, arg, &outcome->buffers[i]))
            return FAIL(err, "the values of argument %u do not fit the launch", i);
    }
    return true;
}

/* A file may come from anywhere, so it must not choose a program or its options. */
static bool parse_target(Arena *arena, const char *text, Target *target, Error *err) {
    if (strchr(text, '@') || strstr(text, ":-"))
        return FAIL(err, "a recording's target names no folder and no compiler option");
    return target_parse(arena, text, target, err) &&
           (target->kind->emulator || FAIL(err, "%s has no emulator", target->kind->name));
}

static bool parse_fields(Arena *arena, json_t *json, Recording *recording, Error *err) {
    if (json_integer_value(json_object_get(json, "format")) != RECORDING_FORMAT)
        return FAIL(err, "not a recording of format %d", RECORDING_FORMAT);
    const char *name, *target, *compiler, *device, *status, *launch, *text;
    json_error_t problem;
    if (json_unpack_ex(json, &problem, 0, "{s:s, s:s, s:s, s:s, s:s, s:s, s:s}", "name", &name,
                       "target", &target, "compiler", &compiler, "device", &device, "status",
                       &status, "launch", &launch, "kernel", &text) != 0)
        return FAIL(err, "%s", problem.text);
    *recording = (Recording){.name = arena_string(arena, name),
                             .text = bytes_of_string(arena_string(arena, text)),
                             .compiler = arena_string(arena, compiler),
                             .device = arena_string(arena, device)};
    return parse_target(arena, arena_string(arena, target), &recording->target, err) &&
           launch_parse(arena, arena_string(arena, launch), &recording->launch, err) &&
           parse_outcome(arena, status, json_object_get(json, "args"), recording, err);
}

bool recording_parse(Arena *arena, const char *line, Recording *recording, Error *err) {
    json_error_t problem;
    json_t *json = json_loads(line, 0, &problem);
    if (!json)
        return FAIL(err, "%s", problem.text);
    bool parsed = parse_fields(arena, json, recording, err);
    json_decref(json);
    return parsed;
}

bool recording_is_from_standin(const Recording *recording) {
    return strstr(recording->device, "stand-in") != NULL;
}

bool judgement_has_run(const Judgement *judgement) {
    return judgement->evidence != EVIDENCE_NONE && judgement->expected.buffers &&
           (judgement->actual.buffers || judgement->actual.status == RUN_HANG ||
            judgement->actual.status == RUN_FAULT);
}

static const char *ending(const Outcome *outcome) {
    if (outcome->status == RUN_OK)
        return "finished";
    return outcome->status == RUN_HANG ? "hung" : "faulted";
}

const char *recording_difference(Arena *arena, const Launch *launch, const Outcome *on_gpu,
                                 const Judgement *emulated) {
    const Outcome *actual = &emulated->actual, *expected = &emulated->expected;
    if (on_gpu->status != actual->status)
        return arena_printf(arena, "the GPU %s, and the emulator %s%s%s", ending(on_gpu),
                            ending(actual), actual->detail ? ": " : "",
                            actual->detail ? actual->detail : "");
    if (on_gpu->status != RUN_OK)
        return NULL;
    Outcome specified = *on_gpu;
    specified.buffers = arena_copy(arena, on_gpu->buffers, on_gpu->buffer_count * sizeof(Buffer));
    for (uint32_t i = 0; i < specified.buffer_count; i++)
        specified.buffers[i].known = expected->buffers[i].known;
    OutputPosition first;
    if (!outputs_count_differences(launch, &specified, actual, &first))
        return NULL;
    return arena_printf(
        arena, "argument %u[%u] is %s on the GPU, %s emulated, and %s by the reference",
        first.argument, first.element, output_text(arena, launch, on_gpu, first),
        output_text(arena, launch, actual, first), output_text(arena, launch, expected, first));
}
