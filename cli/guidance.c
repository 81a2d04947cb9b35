#include "cli/guidance.h"

#include "campaign/steer/libfuzzer.h"
#include "cli/input.h"
#include "core/base/file.h"
#include "core/base/tool.h"
#include "core/ir/table.h"
#include "core/ptx/ptx.h"
#include "core/ptx/table.h"
#include "oracle/reference/reference.h"

enum { DEFAULT_FRESH_PERCENT = 50 };

const Option guidance_options[] = {
    {"--guided", 0, NULL, option_flag, offsetof(GuidanceSettings, guided),
     "also mutate the kernels that brought new machine code"},
    {"--corpus", 0, "PATH", option_strings, offsetof(GuidanceSettings, corpus),
     "with --guided, start from this kernel or folder; may be repeated (lanesmith's own)"},
    {"--fresh", 0, "PERCENT", option_number, offsetof(GuidanceSettings, fresh_percent),
     "with --guided, the share of kernels that are generated anew (50)"},
    {NULL},
};

static bool is_available(const Module *module, const Instr *instr, const Arch *arch) {
    if (module->language->effects(instr) & EFFECT_UNKNOWN)
        return true;
    return module->language == &ptx_language ? ptx_form_available(instr, arch)
                                             : ir_op_available(ir_op_of(instr), arch, 0);
}

/* An instruction that the chip lacks would crash llc, through no fault of its own. */
static bool fits(Arena *arena, const Kernel *kernel, const Target *target, Error *err) {
    const Module *module = kernel->module;
    const char *name = target_portable_name(arena, target);
    if (module->language != target->kind->language || module->arch.family != target->arch.family)
        return FAIL(err, "it is not written for %s", name);
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                if (!is_available(module, instr, &target->arch))
                    return FAIL(err, "line %u has an instruction that %s lacks", instr->line, name);
            }
        }
    }
    Arena scratch = {0};
    Outcome outcome;
    bool ok = reference_run(&scratch, module, kernel->launches.items, &(ReferenceOptions){0},
                            &outcome, err) &&
              (outcome.status == RUN_OK || FAIL(err, "the reference stops: %s", outcome.detail));
    arena_free(&scratch);
    return ok;
}

/* Gives it to each target that it fits. False, with the nearest miss, if there is none. */
static bool offer(Arena *arena, const Kernel *kernel, CampaignOptions *campaign, Error *err) {
    bool is_taken = false;
    for (uint32_t i = 0; i < campaign->manifest.targets.count; i++) {
        const Target *target = &campaign->targets[i];
        Kernel copy = kernel_copy(arena, kernel);
        Error problem;
        bool is_near = copy.module->arch.family == target->arch.family;
        copy.original = (Bytes){0};
        copy.module->arch = is_near ? target->arch : copy.module->arch;
        if (fits(arena, &copy, target, &problem)) {
            LIST_PUSH(arena, &campaign->guidance.seeds[i], copy);
            is_taken = true;
        } else if (is_near || i == 0) {
            *err = problem;
        }
    }
    return is_taken;
}

static bool add_file(Arena *arena, const char *path, const JudgeSettings *judges,
                     CampaignOptions *campaign, Error *err) {
    Input input;
    if (!input_load(arena, path, &(InputSettings){0}, judges, &input, err))
        return false;
    if (input.kernel.original.size > CORPUS_ENTRY_BYTES / 2)
        return FAIL(err, "%s is no seed: it has over %d bytes", path, CORPUS_ENTRY_BYTES / 2);
    if (offer(arena, &input.kernel, campaign, err))
        return true;
    error_prefix(err, "%s is no seed: ", path);
    return false;
}

/* A folder may hold other things too, so only one with no seed at all is an error. */
static bool add_folder(Arena *arena, const char *folder, bool is_quiet, const JudgeSettings *judges,
                       CampaignOptions *campaign, Error *err) {
    StringList names = {0};
    bool has_seed = false;
    if (!folder_list(arena, folder, &names, err))
        return false;
    LIST_EACH(name, &names) {
        Error problem;
        if (add_file(arena, path_join(arena, folder, *name), judges, campaign, &problem))
            has_seed = true;
        else if (!is_quiet)
            fprintf(stderr, "lanesmith: warning: %s\n", problem.message);
    }
    return has_seed || FAIL(err, "%s has no kernel that can seed these targets", folder);
}

static void add_own_corpus(Arena *arena, const JudgeSettings *judges, CampaignOptions *campaign) {
    Error ignored;
    const char *root = tool_data_folder(arena, "corpus", &ignored);
    bool has_ptx = false, has_ir = false;
    for (uint32_t i = 0; i < campaign->manifest.targets.count; i++)
        *(campaign->targets[i].kind->language == &ptx_language ? &has_ptx : &has_ir) = true;
    if (root && has_ptx)
        add_folder(arena, path_join(arena, root, "ptx"), true, judges, campaign, &ignored);
    if (root && has_ir)
        add_folder(arena, path_join(arena, root, "ir"), true, judges, campaign, &ignored);
}

bool guidance_prepare(Arena *arena, const GuidanceSettings *settings, const JudgeSettings *judges,
                      CampaignOptions *campaign, Error *err) {
    const OptionalNumber *fresh = &settings->fresh_percent;
    if (!settings->guided)
        return (!settings->corpus.count && !fresh->given) ||
               FAIL(err, "--corpus and --fresh need --guided");
    if (fresh->value > 100)
        return FAIL(err, "--fresh is a percentage, from 0 to 100");
    if (!driver_is_available(err))
        return false;
    campaign->guidance =
        (Guidance){true, fresh->given ? (uint32_t)fresh->value : DEFAULT_FRESH_PERCENT,
                   ARENA_ARRAY(arena, KernelList, campaign->manifest.targets.count)};
    LIST_EACH(path, &settings->corpus) {
        if (folder_exists(*path) ? !add_folder(arena, *path, false, judges, campaign, err)
                                 : !add_file(arena, *path, judges, campaign, err))
            return false;
    }
    const Focus *focus = &campaign->manifest.focus;
    if (!settings->corpus.count && !focus->only.count && !focus->disable.count)
        add_own_corpus(arena, judges, campaign);
    return true;
}

void guidance_report(const CampaignOptions *campaign) {
    for (uint32_t i = 0; campaign->guidance.is_on && i < campaign->manifest.targets.count; i++) {
        CorpusSize size = corpus_measure(campaign->folder, (Stream){campaign->shard, i});
        fprintf(stderr, "%s: the corpus has %u kernels, with %u features of machine code\n",
                campaign->manifest.targets.items[i], size.kernels, size.features);
    }
}
