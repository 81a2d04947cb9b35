#include <stdio.h>

#include "campaign/store/campaign_compiler.h"
#include "campaign/store/manifest.h"
#include "cli/focus.h"
#include "core/base/json.h"
#include "core/program/launch_flags.h"
#include "generator/generator.h"
#include "oracle/judge/result_json.h"

enum { MAX_INSTRUCTIONS = 20000 };

typedef struct GenSettings {
    TargetList targets;
    Focus focus;
    OptionalNumber seed, index;
    uint32_t instructions;
    bool as_cxx, json;
} GenSettings;

static const Option options[] = {
    {"--target", 't', "TARGET", option_target, offsetof(GenSettings, targets),
     "decides the language and the architecture (ptxas:sm_90:O3)"},
    {"--language", 0, "NAME", option_language, offsetof(GenSettings, as_cxx), LANGUAGE_HELP},
    {"--seed", 0, "N", option_number, offsetof(GenSettings, seed),
     "the same seed gives the same kernel (0)"},
    {"--index", 0, "I", option_number, offsetof(GenSettings, index),
     "kernel I, from 0, of the campaign that has that seed"},
    {"--instructions", 0, "N", option_count, offsetof(GenSettings, instructions),
     "roughly how many (it varies, around 200)"},
    {"--json", 0, NULL, option_flag, offsetof(GenSettings, json),
     "the kernel and its launch as one JSON object"},
    {NULL},
};

/* A kernel is written for the compiler that will read it; with none installed, for the pinned one.
 * Only LLVM must be where the target says, since its syntax changes between versions. */
static bool find_compiler(Arena *arena, const Target *target, GeneratorOptions *wanted,
                          PrintOptions *print, Error *err) {
    Toolchain tools = {0};
    bool found = toolchain_complete(arena, target, target_language(target), &tools, err);
    *print = toolchain_print_options(&tools, target);
    wanted->compiler_major = print->compiler_major;
    wanted->newest_ptx = print->newest_ptx;
    wanted->compiler_version = toolchain_main(&tools, target)->version;
    return found || tools.llc.path || !target->location || !target_uses_llvm(target);
}

static void print_json(const Kernel *kernel, const char *target, const char *text) {
    Text launch = {0};
    launch_print(kernel->launches.items, &launch);
    json_print_line(json_pack("{s:i, s:s, s:s, s:i, s:s}", "format", RESULT_FORMAT, "target",
                              target, "launch", text_string(&launch), "instructions",
                              (int)module_instr_count(kernel->module), "kernel", text),
                    stdout);
    text_free(&launch);
}

static ExitStatus gen(Arena *arena, void *untyped, UNUSED const StringList *operands, Error *err) {
    const GenSettings *settings = untyped;
    if (settings->targets.count > 1 || settings->instructions > MAX_INSTRUCTIONS) {
        error_set(err, "gen takes one target, and at most %d instructions", MAX_INSTRUCTIONS);
        return STATUS_ERROR;
    }
    Target target =
        settings->targets.count ? settings->targets.items[0] : target_default(target_kinds, NULL);
    if (settings->as_cxx && !target_use_cxx(&target, err))
        return STATUS_ERROR;
    campaign_choose_compiler(arena, NULL, &target);
    GeneratorOptions wanted = generator_options_for_target(&target);
    wanted.seed = settings->seed.value;
    wanted.instructions = settings->instructions;
    if (settings->index.given)
        wanted.seed = campaign_kernel_seed(settings->seed.value, settings->index.value);
    PrintOptions print;
    if (!focus_check(&settings->focus, &(TargetList){&target, 1, 1}, err) ||
        !focus_apply(arena, &settings->focus, &wanted) ||
        !find_compiler(arena, &target, &wanted, &print, err))
        return STATUS_ERROR;
    Kernel kernel = generate_kernel(arena, &wanted, NULL);
    Text text = {0};
    const Language *language = target_input_language(&target, wanted.language);
    target.as_cxx = false; /* the file is C++ itself */
    const char *name = target_comment_name(arena, &target);
    kernel_print_in(language, &kernel, 0, name, &print, &text);
    if (settings->json)
        print_json(&kernel, name, text_string(&text));
    else
        fputs(text_string(&text), stdout);
    text_free(&text);
    return STATUS_DONE;
}

const Command gen_command = {
    .name = "gen",
    .operands = "",
    .summary = "Print one generated kernel, with its launch line.",
    .example = "lanesmith gen -t ptxas:sm_90:O3 --seed 7 > kernel.ptx",
    .groups = {{options, 0}, {focus_options, offsetof(GenSettings, focus)}},
    .settings_size = sizeof(GenSettings),
    .run = gen,
};
