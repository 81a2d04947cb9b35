#include "cli/results.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/kernel_verdicts.h"
#include "core/program/unmodelled.h"
#include "oracle/judge/outputs.h"
#include "oracle/judge/result_json.h"
#include "oracle/judge/retarget.h"
#include "oracle/reference/reference.h"

ExitStatus status_worse(ExitStatus a, ExitStatus b) {
    static const ExitStatus worst_first[] = {STATUS_ERROR, STATUS_BUG, STATUS_UNDECIDED};
    for (size_t i = 0; i < COUNT_OF(worst_first); i++)
        if (a == worst_first[i] || b == worst_first[i])
            return worst_first[i];
    return STATUS_DONE;
}

ExitStatus results_status(const TargetResultList *results) {
    ExitStatus status = STATUS_DONE;
    LIST_EACH(result, results) {
        const Judgement *judgement = &result->judgement;
        if (judgement->verdict != VERDICT_AGREE)
            status = status_worse(status, judgement_is_confirmed_bug(judgement) ? STATUS_BUG
                                                                                : STATUS_UNDECIDED);
    }
    return status;
}

const char *on_one_line(Arena *arena, const char *name) {
    char *line = arena_string(arena, name);
    for (char *at = line; (at = strchr(at, '\n'));)
        *at = '?';
    return line;
}

static const char *retargeted_from(Arena *arena, const InputKernel *input,
                                   const TargetResult *result) {
    const Target *target = judge_target(result->judge);
    return target->shipped || input->kernel.source
               ? NULL
               : retarget_replaced_arch(arena, &input->kernel, &target->arch);
}

static const char *lowered_from(Arena *arena, const InputKernel *input,
                                const TargetResult *result) {
    PrintOptions options = judge_print_options(result->judge);
    uint32_t version = input->kernel.module->version;
    return !judge_target(result->judge)->shipped &&
                   retarget_lowers_version(&input->kernel, &options)
               ? arena_printf(arena, "%u.%u", version / 10, version % 10)
               : NULL;
}

static json_t *launch_json(const Launch *launch) {
    Text line = {0};
    launch_print(launch, &line);
    json_t *text = json_text(text_string(&line));
    text_free(&line);
    return text;
}

static json_t *cross_check_json(const Launch *launch, const Judgement *check) {
    if (!check->lacks_reference)
        return json_null();
    return json_pack("{s:s, s:s, s:o, s:o, s:o, s:o}", "against", check->control, "verdict",
                     verdict_name(check->verdict), "evidence",
                     json_text(evidence_name(check->evidence)), "detail", json_text(check->detail),
                     "args", buffers_json(launch, &check->actual), "variables",
                     variables_json(launch, &check->actual));
}

static json_t *unmodelled_json(const Module *module) {
    Arena scratch = {0};
    UnmodelledList unmodelled = module_find_unmodelled(&scratch, module, reference_models_call);
    json_t *names = json_array();
    LIST_EACH(each, &unmodelled) {
        json_array_append_new(names, json_text(each->name));
    }
    arena_free(&scratch);
    return names;
}

static json_t *result_json(const InputKernel *input, const TargetResult *result,
                           const Launch *shown) {
    const Launch *launch = result_launch(input, result);
    json_t *entry = judgement_json(result->judge, launch, &result->judgement);
    Arena scratch = {0};
    json_object_set_new(entry, "retargeted_from",
                        json_text(retargeted_from(&scratch, input, result)));
    json_object_set_new(entry, "version_lowered_from",
                        json_text(lowered_from(&scratch, input, result)));
    arena_free(&scratch);
    json_object_set_new(entry, "kernels", kernel_verdicts_json(&result->kernels));
    json_object_set_new(entry, "runs", json_integer(result->reruns.runs));
    json_object_set_new(entry, "faulty_runs", json_integer(result->reruns.failed));
    json_object_set_new(entry, "cross_check", cross_check_json(launch, &result->cross_check));
    if (launch != shown) {
        json_object_set_new(entry, "launch", launch_json(launch));
        json_object_set_new(entry, "reference",
                            reference_json(launch, &result->judgement.expected));
    }
    return entry;
}

void results_print_json(const InputKernel *input, const Outcome *expected,
                        const TargetResultList *results) {
    const Kernel *kernel = &input->kernel;
    const Launch *launch =
        results->count ? result_launch(input, results->items) : kernel->launches.items;
    json_t *list = json_array(), *notes = json_array();
    LIST_EACH(result, results) {
        json_array_append_new(list, result_json(input, result, launch));
    }
    LIST_EACH(note, &input->notes) {
        json_array_append_new(notes, json_text(*note));
    }
    json_print_line(json_pack("{s:i, s:o, s:o, s:o, s:o, s:i, s:i, s:o, s:o, s:o, s:o}", "format",
                              RESULT_FORMAT, "file", json_text(input->path), "module",
                              json_text(input->module_name), "line",
                              input->line ? json_integer(input->line) : json_null(), "launch",
                              launch_json(launch), "inferred",
                              kernel->launches_are_guesses ? (int)kernel->launches.count : 0,
                              "instructions", (int)module_instr_count(kernel->module), "notes",
                              notes, "unmodelled", unmodelled_json(kernel->module), "reference",
                              reference_json(launch, expected), "results", list),
                    stdout);
}

static const char *describe_guess(Arena *arena, const InputKernel *input,
                                  const TargetResult *result) {
    uint32_t count = input->kernel.launches.count;
    if (!input->kernel.launches_are_guesses)
        return NULL;
    const char *launch = launch_shell_text(arena, result_launch(input, result));
    if (verdict_matches(result->judgement.verdict) && count > 1)
        return arena_printf(arena, "%u inferred, such as %s", count, launch);
    return arena_printf(arena, "inferred as %s", launch);
}

static const char *describe_cross_check(Arena *arena, const Judgement *check) {
    if (!check->lacks_reference)
        return NULL;
    if (check->verdict == VERDICT_AGREE)
        return arena_printf(arena,
                            "the same output as %s; weaker evidence, since both may be wrong",
                            check->control);
    if (!verdict_blames_code(check->verdict))
        return arena_printf(arena, "not compared with %s: %s: %s", check->control,
                            verdict_name(check->verdict), check->detail);
    return arena_printf(arena,
                        "differs from %s, by which %s; weaker evidence, since the kernel is "
                        "not checked for undefined behaviour",
                        check->control, check->detail);
}

static const char *describe_counts(Arena *arena, const Judgement *judgement) {
    WrittenCounts counts = judgement_count_compared(judgement);
    if (!counts.exact && !counts.bounded && !counts.left_out)
        return NULL;
    return arena_printf(arena, "%" PRIu64 " exact, %" PRIu64 " bounded, %" PRIu64 " left out",
                        counts.exact, counts.bounded, counts.left_out);
}

void input_print_notes(const InputKernel *input, bool list_unmodelled) {
    Arena scratch = {0};
    UnmodelledList unmodelled = {0};
    if (list_unmodelled)
        unmodelled = module_find_unmodelled(&scratch, input->kernel.module, reference_models_call);
    LIST_EACH(each, &unmodelled) {
        const char *place = frontend_translate_lines(
            &scratch, &input->compiled, arena_printf(&scratch, "line %u", each->first_line));
        printf("  not modelled: %s (%s", each->name, place);
        if (each->count > 1)
            printf(", and %u more", each->count - 1);
        puts(")");
    }
    arena_free(&scratch);
    LIST_EACH(note, &input->notes) {
        printf("  note:    %s\n", *note);
    }
}

void results_print_notes(const InputKernel *input, const TargetResultList *results) {
    input_print_notes(input, results->count &&
                                 results->items[0].judgement.expected.status == RUN_UNSUPPORTED);
}

void result_print(const InputKernel *input, const TargetResult *result) {
    Arena scratch = {0};
    const Judgement *judgement = &result->judgement;
    const Judge *judge = result->judge;
    printf("%s: %s on %s (%s", input->path, verdict_name(judgement->verdict),
           target_name(&scratch, judge_target(judge)), judge_compiler_version(judge));
    if (judgement->evidence != EVIDENCE_NONE)
        printf(", %s", evidence_label(judgement->verdict, judgement->evidence));
    printf(")\n");
    const struct {
        const char *label, *text;
    } lines[] = {
        {"", judgement->detail},
        {"launch:  ", describe_guess(&scratch, input, result)},
        {"builds:  ", describe_cross_check(&scratch, &result->cross_check)},
        {"stage:   ", judgement->stage},
        {"control: ",
         judgement->control ? arena_printf(&scratch, "%s agrees", judgement->control) : NULL},
        {"ran on:  ", judge_uses_hardware(judge) && judgement->actual.buffers
                          ? judge_runner_description(judge)
                          : NULL},
        {"runs:    ",
         result->reruns.runs > 1
             ? arena_printf(&scratch, "%u of %u failed", result->reruns.failed, result->reruns.runs)
             : NULL},
        {"found as ", input->finding ? input->finding->description : NULL},
        {"title:   ", input->finding ? input->finding->title : NULL},
        {"", input->finding ? input->finding->dispute : NULL},
        {"retargeted from ", retargeted_from(&scratch, input, result)},
        {".version lowered from ", lowered_from(&scratch, input, result)},
        {"results: ", describe_counts(&scratch, judgement)},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (lines[i].text)
            printf("  %s%s\n", lines[i].label, lines[i].text);
    kernel_verdicts_print(&result->kernels);
    fflush(stdout);
    arena_free(&scratch);
}
