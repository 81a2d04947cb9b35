#include "reducer/cxx/reduce.h"

#include "core/base/file.h"
#include "core/base/stop.h"
#include "core/program/cxx_name.h"
#include "oracle/judge/source.h"
#include "reducer/cxx/one_file.h"
#include "reducer/cxx/round.h"
#include "reducer/cxx/screen.h"
#include "reducer/cxx/trial.h"
#include "reducer/interestingness.h"
#include "runners/compilers/clang.h"

/* A batch of this weight takes a front end about as long as a trial does. */
static const CxxRoundOptions screened_round = {.most_weight = 200000, .most_new_edits = 120};
static const CxxRoundOptions costly_round = {100000, 12, .is_costly = true};

typedef struct Reducer {
    Arena *arena;
    TrialCriteria criteria;
    Screen screen;
    Screening screening; /* what the last batch could tell, or is hoped to */
    bool is_vetted, drops_unused;
    CxxHistory history;
    Trial best;
    Arena *best_arena;
    uint32_t weight;
    LIST(CxxProgram) generations; /* each that was once the best */
    uint32_t rounds, candidates;
} Reducer;

static bool keeps_wrong_code(const Reducer *reducer) {
    return verdict_blames_code(reducer->criteria.judgement.verdict);
}

static Reduction result_of(const Reducer *reducer, Arena *arena) {
    const Trial *best = &reducer->best;
    Reduction result = {best->kernel,
                        trial_text(&reducer->criteria, arena, &best->program),
                        best->judgement,
                        reducer->is_vetted || (keeps_wrong_code(reducer) &&
                                               judgement_is_confirmed_bug(&best->judgement)),
                        best->judgement.verdict != VERDICT_COMPILER_HANG,
                        reducer->rounds,
                        reducer->candidates};
    if (!result.is_vetted)
        result.text =
            bytes_of_string(arena_printf(arena, "%s// " UNVETTED_NOTE "\n", result.text.data));
    return result;
}

static bool report_progress(const Reducer *reducer, bool has_shrunk, Error *err) {
    const ReduceOptions *options = reducer->criteria.options;
    Arena scratch = {0};
    Reduction so_far = result_of(reducer, &scratch);
    bool ok = !options->progress || options->progress(options->context, &so_far, has_shrunk, err);
    arena_free(&scratch);
    return ok;
}

/* Takes over the trial's arena. */
static void adopt(Reducer *reducer, const Trial *trial, Arena *arena) {
    if (reducer->best_arena)
        arena_free(reducer->best_arena);
    reducer->best = *trial;
    reducer->best_arena = arena;
    reducer->weight = cxx_candidate_create(&trial->program).weight;
    Judgement *wanted = &reducer->criteria.judgement;
    wanted->evidence = MAX_OF(wanted->evidence, trial->judgement.evidence);
    if (wanted->verdict == VERDICT_COMPILER_HANG)
        LIST_PUSH(reducer->arena, &reducer->generations,
                  cxx_program_copy(reducer->arena, &trial->program));
}

/* Sets `passes`, and adopts the candidate if it is the smallest yet. */
static bool try_candidate(Reducer *reducer, CxxCandidate *candidate, Error *err) {
    Arena *arena = ARENA_NEW(reducer->arena, Arena);
    CxxProgram program = cxx_program_copy(arena, &candidate->program);
    Trial trial;
    bool ok = trial_run(&reducer->criteria, arena, &program, false, &trial, err);
    candidate->passes = ok && trial.passes;
    if (!candidate->passes || candidate->weight >= reducer->weight) {
        arena_free(arena);
        return ok;
    }
    adopt(reducer, &trial, arena);
    return report_progress(reducer, true, err);
}

/* For a candidate that is in no round. */
static bool try_program(Reducer *reducer, const CxxProgram *program, Error *err) {
    CxxCandidate candidate = cxx_candidate_create(program);
    if (candidate.weight >= reducer->weight ||
        cxx_history_has_failed(&reducer->history, &candidate))
        return true;
    reducer->candidates++;
    if (!try_candidate(reducer, &candidate, err))
        return false;
    if (!candidate.passes)
        cxx_history_add_failure(&reducer->history, &candidate);
    return true;
}

/* The longest chain first, and then by bisection. */
static bool try_chain(Reducer *reducer, Arena *arena, const CxxCandidateList *round, Error *err) {
    LIST(CxxCandidate *) chain = {0};
    LIST_EACH(candidate, round) {
        if (candidate->is_chained && candidate->passes)
            LIST_PUSH(arena, &chain, candidate);
    }
    for (uint32_t low = 0, high = chain.count, at = high - 1; low < high; at = (low + high) / 2) {
        if (!try_candidate(reducer, chain.items[at], err))
            return false;
        low = chain.items[at]->passes ? at + 1 : low;
        while (low <= at && high > at)
            chain.items[--high]->passes = false;
    }
    return true;
}

/* Where the screen has seen the bug, they wait for the next round's chain. */
static bool try_singles(Reducer *reducer, const CxxCandidateList *round, Error *err) {
    if (reducer->screening == SCREENING_WRONG)
        return true;
    LIST_EACH(candidate, round) {
        if (!candidate->is_chained && candidate->passes && !try_candidate(reducer, candidate, err))
            return false;
    }
    return true;
}

static bool screen_round(Reducer *reducer, Arena *arena, const CxxCandidateList *round,
                         Error *err) {
    CxxProgram *programs = ARENA_ARRAY(arena, CxxProgram, round->count + 1);
    bool *passes = ARENA_ARRAY(arena, bool, round->count + 1);
    bool *is_neutral = ARENA_ARRAY(arena, bool, round->count + 1);
    programs[0] = reducer->best.program;
    for (uint32_t i = 0; i < round->count; i++)
        programs[i + 1] = round->items[i].program;
    if (reducer->screening != SCREENING_NONE &&
        !screen_programs(&reducer->screen, programs, round->count + 1, passes, is_neutral,
                         &reducer->screening, err))
        return false;
    reducer->is_vetted = reducer->screening >= SCREENING_DEFINED &&
                         reducer->screen.witness->compiler.kind == &clang_kind;
    for (uint32_t i = 0; i < round->count; i++) {
        round->items[i].passes = reducer->screening == SCREENING_NONE || passes[i + 1];
        round->items[i].is_neutral = is_neutral[i + 1];
    }
    return true;
}

static bool run_round(Reducer *reducer, Arena *arena, bool *is_over, Error *err) {
    CxxRoundOptions options = reducer->screening == SCREENING_WRONG ? screened_round : costly_round;
    options.drops_unused = reducer->drops_unused;
    uint32_t weight = reducer->weight;
    CxxCandidateList round =
        cxx_round_plan(arena, &reducer->best.program, &options, &reducer->history);
    if (stop_requested())
        return FAIL(err, "interrupted");
    *is_over = !round.count;
    if (*is_over)
        return true;
    if (!screen_round(reducer, arena, &round, err))
        return false;
    if (!options.is_costly && reducer->screening != SCREENING_WRONG)
        return true; /* they are too many to try alone */
    reducer->rounds++;
    reducer->candidates += round.count;
    if (!try_chain(reducer, arena, &round, err) || !try_singles(reducer, &round, err))
        return false;
    cxx_round_record(&round, weight, &reducer->history);
    return report_progress(reducer, false, err);
}

/* In a batch, every candidate has the headers of the first, so these are tried alone. */
static bool drop_includes(Reducer *reducer, Arena *arena, bool singly, Error *err) {
    CxxProgram start = cxx_program_copy(arena, &reducer->best.program);
    CxxEditList edits = cxx_edits_of_includes(arena, &start, singly), kept = {0};
    LIST_EACH(edit, &edits) {
        if (!cxx_edit_fits(edit, &kept))
            continue;
        uint32_t weight = reducer->weight;
        LIST_PUSH(arena, &kept, *edit);
        CxxProgram program = cxx_edits_apply(arena, &start, &kept);
        if (!try_program(reducer, &program, err))
            return false;
        kept.count -= reducer->weight == weight;
    }
    return true;
}

static bool shrink_launch(Reducer *reducer, bool with_values, Error *err) {
    const Arg *before = reducer->best.program.launch.args.items;
    return !keeps_wrong_code(reducer) ||
           (trial_shrink_launch(&reducer->criteria, reducer->best_arena, with_values,
                                &reducer->best, err) &&
            report_progress(reducer, before != reducer->best.program.launch.args.items, err));
}

/* What makes every later candidate cheaper. It may fail now, and work on a smaller program. */
static bool lighten(Reducer *reducer, Arena *arena, bool is_thorough, Error *err) {
    CxxProgram used = cxx_without_unused(arena, &reducer->best.program);
    uint32_t weight = cxx_candidate_create(&used).weight;
    if (!try_program(reducer, &used, err))
        return false;
    reducer->drops_unused = reducer->weight == weight;
    if (reducer->screen.witness && reducer->screening != SCREENING_WRONG)
        reducer->screening = reducer->screen.tested ? SCREENING_WRONG : SCREENING_DEFINED;
    return drop_includes(reducer, arena, is_thorough, err) && shrink_launch(reducer, false, err);
}

/* Tries each edit once. */
static bool run_cycle(Reducer *reducer, Error *err) {
    bool ok = true;
    cxx_history_forget_edits(&reducer->history);
    for (uint32_t lightened = UINT32_MAX; ok && lightened;) {
        Arena scratch = {0};
        bool is_over = false;
        if (reducer->weight < lightened - lightened / 4) {
            ok = lighten(reducer, &scratch, false, err);
            lightened = reducer->weight + 1;
        }
        ok = ok && run_round(reducer, &scratch, &is_over, err) &&
             (!is_over || lighten(reducer, &scratch, true, err));
        lightened = is_over ? 0 : lightened;
        arena_free(&scratch);
    }
    return ok;
}

/* A front end that broke wrote no module, so the source's only `__global__` must do. */
static const char *kernel_name(Arena *arena, const Kernel *kernel, const Launch *launch,
                               const CxxTokens *tokens) {
    uint32_t entry = module_find_kernel(kernel->module, launch->kernel, &(Error){""}), count = 0;
    if (entry != NO_INDEX)
        return cxx_name(arena, kernel->module->functions.items[entry].name);
    if (launch->kernel)
        return cxx_name(arena, launch->kernel);
    Syntax syntax = syntax_parse(arena, tokens);
    const char *name = "";
    LIST_EACH(node, &syntax.nodes) {
        Span span = (*node)->span;
        if ((*node)->kind == SYNTAX_FUNCTION &&
            tokens_find(tokens, span, "__global__") < span.end) {
            name = syntax_item_name(&syntax, *node);
            count++;
        }
    }
    return count == 1 ? name : "";
}

/* The first form that keeps the bug: one file with its options folded in, one file, or as it is. */
static bool choose_start(Reducer *reducer, const Kernel *kernel, Error *err) {
    Arena *arena = reducer->arena;
    TrialCriteria *criteria = &reducer->criteria;
    const Launch *launch = &kernel->launches.items[criteria->judgement.launch];
    const CxxSource *forms[] = {one_file_source(arena, kernel->source, true),
                                one_file_source(arena, kernel->source, false), kernel->source};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (i && forms[i] == forms[i - 1])
            continue;
        CxxTokens tokens = tokens_read(arena, forms[i]->text.data);
        CxxProgram program = {tokens, *launch, kernel_name(arena, kernel, launch, &tokens)};
        Trial trial;
        criteria->source_options = forms[i]->options;
        criteria->most_headers =
            forms[i]->outputs.count ? forms[i]->outputs.items[0]->own_headers.count : 0;
        if (!trial_run(criteria, arena, &program, false, &trial, err))
            return false;
        if (trial.passes) {
            adopt(reducer, &trial, ARENA_NEW(arena, Arena));
            return true;
        }
    }
    return criteria->options->command
               ? FAIL(err, "the test does not exit with 0 for the source as it is")
               : FAIL(err, "the fault goes once the source is laid out anew, without its comments");
}

static bool open_screen(Reducer *reducer, const Kernel *kernel, Error *err) {
    Arena *arena = reducer->arena;
    Judge *judge = reducer->criteria.options->judge;
    Kernel start = reducer->best.kernel;
    SourceBuild witness, tested;
    if (!judge)
        start = (Kernel){kernel->module, kernel->launches, .source = start.source};
    if (!trial_witness(&reducer->criteria, arena, &start, &witness, err))
        return false;
    reducer->screen.witness = witness.problem ? NULL : &witness.output->stage;
    reducer->screen.max_steps = judge ? judge_get_options(judge)->max_steps : 0;
    if (!keeps_wrong_code(reducer))
        return true;
    if (!judge_compile_source(judge, arena, &start, &tested, err))
        return false;
    reducer->screen.tested = &tested.output->stage;
    return true;
}

/* A hang under the quick limit may be none. The answer is then the last program that hangs under
 * the full one, found by bisection. */
static bool confirm_hang(Reducer *reducer, bool *is_confirmed, Error *err) {
    uint32_t low = 0, high = reducer->generations.count;
    for (uint32_t at = high - 1; low < high; at = (low + high) / 2) {
        Trial trial;
        if (!trial_run(&reducer->criteria, reducer->arena, &reducer->generations.items[at], true,
                       &trial, err))
            return false;
        reducer->best = trial.passes ? trial : reducer->best;
        *is_confirmed |= trial.passes;
        low = trial.passes ? at + 1 : low;
        high = trial.passes ? high : at;
    }
    return true;
}

static bool shrink(Reducer *reducer, const Kernel *kernel, Error *err) {
    if (!report_progress(reducer, true, err) || !open_screen(reducer, kernel, err))
        return false;
    for (uint64_t before = 0; before != cxx_candidate_create(&reducer->best.program).hash;) {
        before = cxx_candidate_create(&reducer->best.program).hash;
        if (!run_cycle(reducer, err))
            return false;
    }
    return shrink_launch(reducer, true, err);
}

bool command_takes_source(Arena *arena, const Kernel *kernel, const char *name,
                          const ReduceOptions *options, bool *takes, Error *err) {
    const CxxSource *source = one_file_source(arena, kernel->source, true);
    CxxProgram program = {tokens_read(arena, source->text.data), *kernel->launches.items};
    TrialCriteria criteria = {options, .source_options = source->options};
    return interestingness_ask_command(options->command, name,
                                       trial_text(&criteria, arena, &program), takes, err);
}

bool reduce_source(Arena *arena, const Kernel *kernel, const Judgement *judgement,
                   const Target *target, const char *name, const ReduceOptions *options,
                   Reduction *result, Error *err) {
    const char *path = path_join(arena, path_folder(arena, kernel->source->path), name);
    Reducer reducer = {arena, {options, target, .path = path}};
    reducer.criteria.judgement = judgement ? *judgement : (Judgement){0};
    *result = (Reduction){0};
    if (!frontends_find(arena, target, &reducer.criteria.frontends, err) ||
        !choose_start(&reducer, kernel, err))
        return false;
    bool hangs = false;
    bool ok = shrink(&reducer, kernel, err) && confirm_hang(&reducer, &hangs, err);
    *result = result_of(&reducer, arena);
    result->is_confirmed |= hangs;
    result->kernel = kernel_copy(arena, &result->kernel);
    result->judgement = judgement_keep(arena, &result->judgement);
    arena_free(reducer.best_arena);
    arena_free(&reducer.history.arena);
    return ok;
}
