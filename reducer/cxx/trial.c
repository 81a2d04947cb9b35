#include "reducer/cxx/trial.h"

#include <string.h>

#include "core/base/file.h"
#include "core/ir/ir.h"
#include "core/program/cxx_name.h"
#include "core/program/edit.h"
#include "core/program/launch_flags.h"
#include "oracle/judge/source.h"
#include "oracle/reference/reference.h"
#include "reducer/cxx/batch.h"
#include "reducer/cxx/layout.h"
#include "reducer/interestingness.h"
#include "reducer/pass.h"
#include "reducer/signature.h"
#include "runners/compilers/nvcc.h"

enum { QUICK_HANG_SECONDS = 5 };

Bytes trial_text(const TrialCriteria *criteria, Arena *arena, const CxxProgram *program) {
    Text text = {0};
    text_printf(&text, "// " LAUNCH_MARK " -t %s ", criteria->options->target);
    launch_print(&program->launch, &text);
    text_append(&text, criteria->source_options.count ? "\n// Check it with" : "");
    LIST_EACH(option, &criteria->source_options) {
        text_append(&text, " --source-option ");
        text_append_shell_word(&text, arena_substring(arena, *option, strcspn(*option, "\r\n")));
    }
    text_append_char(&text, '\n');
    layout_print(&program->tokens, &text);
    return text_finish(&text, arena);
}

static bool keeps_bug(const TrialCriteria *criteria, Arena *arena, const Judgement *judgement) {
    const Judgement *wanted = &criteria->judgement;
    return judgement->verdict == wanted->verdict && judgement->evidence >= wanted->evidence &&
           judgement->stage && string_equal(judgement->stage, wanted->stage) &&
           (wanted->verdict != VERDICT_COMPILER_CRASH ||
            string_equal(crash_signature(arena, judgement->detail),
                         crash_signature(arena, wanted->detail)));
}

static bool judge_trial(const TrialCriteria *criteria, Arena *arena, Trial *trial, Error *err) {
    if (!judge_kernels(criteria->options->judge, arena, &trial->kernel, 1,
                       JUDGE_REPLAY | JUDGE_STAGE | JUDGE_ORDERS, &trial->judgement, err))
        return false;
    trial->passes = keeps_bug(criteria, arena, &trial->judgement);
    return true;
}

/* As short a name as tells it from the module's other kernels; NULL if there are none. */
static const char *launch_name(Arena *arena, const Module *module, const Function *kernel) {
    const char *name = cxx_name(arena, kernel->name);
    if (module_find_kernel(module, NULL, &(Error){""}) != NO_INDEX)
        return NULL;
    return strchr(name, ' ') || module_find_kernel(module, name, &(Error){""}) == NO_INDEX
               ? kernel->name
               : name;
}

/* To the judge, a parameter that an edit has made narrower than its argument would be an error. */
static bool fits_its_launch(const Kernel *kernel) {
    Arena scratch = {0};
    bool fits = reference_run(&scratch, kernel->module, kernel->launches.items,
                              &(ReferenceOptions){.max_steps = 1}, &(Outcome){0}, &(Error){""});
    arena_free(&scratch);
    return fits;
}

static double seconds_for(const TrialCriteria *criteria, bool is_final) {
    double usual = judge_get_options(criteria->options->judge)->compile_seconds;
    bool is_quick = !is_final && criteria->judgement.verdict == VERDICT_COMPILER_HANG;
    return is_quick && (usual <= 0 || usual > QUICK_HANG_SECONDS) ? QUICK_HANG_SECONDS : usual;
}

bool trial_run(const TrialCriteria *criteria, Arena *arena, const CxxProgram *program,
               bool is_final, Trial *trial, Error *err) {
    Bytes text = trial_text(criteria, arena, program);
    CxxSource *source = cxx_source_create(arena, criteria->path, text, criteria->source_options);
    Module *empty = module_create(arena, &ir_language, &criteria->target->arch);
    *trial = (Trial){.program = *program, .kernel = {empty, .source = source}};
    LIST_PUSH(arena, &trial->kernel.launches, program->launch);
    if (criteria->options->command)
        return interestingness_ask_command(criteria->options->command, path_name(criteria->path),
                                           text, &trial->passes, err);
    FrontendRequest request = {&criteria->frontends.own, criteria->target, source->options,
                               seconds_for(criteria, is_final)};
    const FrontendOutput *output = frontend_compile(source, &request, err);
    if (!output)
        return false;
    const Function *entry =
        output->module ? batch_find_kernel(output->module, program, NO_INDEX) : NULL;
    bool is_promising =
        verdict_blames_code(criteria->judgement.verdict) ? entry != NULL : frontend_broke(output);
    if (!is_promising || output->outside || output->own_headers.count > criteria->most_headers)
        return true;
    if (!entry)
        return judge_trial(criteria, arena, trial, err); /* which finds the output in the source */
    trial->program.launch.kernel = launch_name(arena, output->module, entry);
    trial->kernel.launches.items[0] = trial->program.launch;
    trial->kernel.module = output->module;
    trial->kernel.original = output->text;
    return !fits_its_launch(&trial->kernel) || judge_trial(criteria, arena, trial, err);
}

bool trial_witness(const TrialCriteria *criteria, Arena *arena, const Kernel *kernel,
                   SourceBuild *witness, Error *err) {
    const Judge *judge = criteria->options->judge;
    SourceCase source = {arena, kernel, criteria->target,
                         judge ? judge_get_options(judge) : &(JudgeOptions){0},
                         &criteria->frontends};
    if (!source_build_other(&source, witness, err))
        return false;
    bool has_second = criteria->frontends.own.kind == &nvcc_kind &&
                      verdict_blames_code(criteria->judgement.verdict);
    return !witness->problem || !has_second || source_build_unoptimised(&source, witness, err);
}

/* The passes that shrink the launch of PTX and IR serve here too, on the witness's build. */
static bool shrink_once(const TrialCriteria *criteria, Arena *arena, const Pass *pass,
                        Kernel analysed, Trial *trial, bool *has_shrunk, Error *err) {
    Launch start = trial->program.launch;
    start.kernel = analysed.launches.items->kernel;
    analysed.launches = (LaunchList){&start, 1, 1};
    ReduceState state = reduce_state_analyse(arena, &analysed, &trial->judgement, 0);
    ProposedEdits edits = {arena};
    pass->propose(&state, &edits);
    Size size = state.size;
    LIST_EACH(proposed, &edits.list) {
        Launch *launch = ARENA_NEW(arena, Launch);
        *launch = launch_copy(arena, &trial->program.launch);
        Kernel edited = {analysed.module, {launch, 1, 1}};
        Trial next = *trial;
        if (!pass->apply(&state, &proposed->edit, &edited, NULL) ||
            !launch_validate(launch, &(Error){""}))
            continue;
        Size smaller = size_of_kernel(&edited);
        if (size_compare(&smaller, &size) >= 0)
            continue;
        next.program.launch = *launch;
        next.kernel.launches = edited.launches;
        if (!judge_trial(criteria, arena, &next, err))
            return false;
        if (next.passes) {
            *trial = next;
            size = smaller;
            *has_shrunk = true;
        }
    }
    return true;
}

bool trial_shrink_launch(const TrialCriteria *criteria, Arena *arena, bool with_values,
                         Trial *trial, Error *err) {
    const Pass *const passes[] = {&threads_pass, &arguments_pass};
    Judge *judge = criteria->options->judge;
    SourceBuild witness;
    if (!trial_witness(criteria, arena, &trial->kernel, &witness, err))
        return false;
    Kernel analysed = kernel_copy(arena, witness.problem ? &trial->kernel : &witness.kernel);
    module_number_instrs(analysed.module, &(uint32_t){0});
    judge_hold_module(judge, trial->kernel.module, (Bytes){0});
    bool ok = true;
    for (size_t i = 0; i < (with_values ? COUNT_OF(passes) : 1); i++) {
        for (bool has_shrunk = true; ok && has_shrunk;) {
            has_shrunk = false;
            ok = shrink_once(criteria, arena, passes[i], analysed, trial, &has_shrunk, err);
        }
    }
    judge_release_module(judge);
    return ok;
}
