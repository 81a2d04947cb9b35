#include "oracle/input/targets.h"

#include <assert.h>

#include "core/ir/ir.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/retarget.h"

static void add_family(Arena *arena, FamilyList *families, ArchFamily family) {
    LIST_EACH(known, families) {
        if (*known == family)
            return;
    }
    LIST_PUSH(arena, families, family);
}

FamilyList targets_families(Arena *arena, const TargetList *targets) {
    FamilyList families = {0};
    LIST_EACH(target, targets) {
        add_family(arena, &families, target->kind->family);
    }
    return families;
}

FamilyList target_request_families(Arena *arena, const TargetRequest *request) {
    FamilyList families = {0}, hinted = {0};
    if (request->comment) {
        add_family(arena, &families, request->comment->kind->family);
        return families;
    }
    LIST_EACH(line, &request->run_lines.lines) {
        if (line->has_family)
            add_family(arena, line->obstacle ? &hinted : &families, line->family);
    }
    hinted.count = MIN_OF(hinted.count, 1);
    return families.count ? families : hinted;
}

const TargetKind *target_request_kind(const TargetRequest *request, const Module *module) {
    return request->comment ? request->comment->kind
                            : target_kind_for(module->language, module->arch.family);
}

Target target_completed(Target target, const Target *other) {
    if (!target.arch_given && target.arch.family == other->arch.family &&
        other->arch.number >= target.kind->oldest_arch)
        target.arch = other->arch;
    target.as_cxx |= other->as_cxx && target.kind == other->kind;
    if (!target.level_given && target.kind == other->kind) {
        target.level = other->level;
        target.noopt = other->noopt;
        target.gisel = other->gisel;
        target.shipped = other->shipped;
    }
    return target;
}

typedef struct Planner {
    Arena *arena;
    const TargetRequest *request;
    const Module *module;
    Target suited;  /* by the module alone */
    bool is_chosen; /* the command line or the comment names a target */
} Planner;

static Target under_comment(const Planner *planner, const Target *target) {
    const Target *comment = planner->request->comment;
    return comment ? target_completed(*comment, target) : *target;
}

/* `target`, overridden by the comment, and that by `given`, which may be NULL. */
static Target as_asked(const Planner *planner, const Target *given, const Target *target) {
    Target own = under_comment(planner, target);
    return given ? target_completed(*given, &own) : own;
}

static const Arch *chosen_arch(const Planner *planner, const Target *given) {
    const Target *comment = planner->request->comment;
    if (given && given->arch_given)
        return &given->arch;
    return comment && comment->arch_given ? &comment->arch : NULL;
}

static void add_pipelines(Arena *arena, Target target, OptUse opt, TargetList *targets) {
    if (opt != OPT_NEVER || !target.level)
        LIST_PUSH(arena, targets, target);
    target.noopt = true;
    if (opt != OPT_ALWAYS && target.level)
        LIST_PUSH(arena, targets, target);
}

static bool can_run(const Planner *planner, const Target *target) {
    return judge_can_run(target, &planner->request->judges.options, &(Error){""});
}

/* Gives `target` the line's chip, or returns why that cannot be done. */
static const char *take_chip(const Planner *planner, const Target *given, const RunLine *line,
                             Target *target) {
    ArchFamily family = planner->module->arch.family;
    const char *cpu = line->cpu;
    if (!cpu && family == ARCH_X86 && !retarget_first_cpu(planner->arena, planner->module))
        cpu = line->x86_level;
    if (!cpu || chosen_arch(planner, given))
        return NULL;
    Target own = *target;
    if (arch_parse(family, cpu, &own.arch, &(Error){""})) {
        Target asked = as_asked(planner, given, &own);
        if (!asked.kind->hardware || can_run(planner, &asked)) {
            *target = own;
            return NULL;
        }
    }
    return arena_printf(planner->arena, "nothing here runs code for %.40s", cpu);
}

/* The targets that the RUN lines ask for, under one target of the command line or under none. */
typedef struct RunLineTargets {
    TargetList followed, on_chosen_arch, stand_ins;
    StringList refusals;
} RunLineTargets;

/* A line is passed over without a note if the user has chosen another target, or if the file is
 * read once more for that line's family. */
static bool is_irrelevant(const Planner *planner, const RunLine *line) {
    bool is_foreign = line->has_family && line->family != planner->module->arch.family;
    if (planner->is_chosen)
        return is_foreign || line->obstacle;
    return is_foreign && !line->obstacle && planner->request->is_read_for_each_family;
}

static void read_line(const Planner *planner, const Target *given, const RunLine *line,
                      RunLineTargets *found) {
    Arena *arena = planner->arena;
    Target target = planner->suited;
    target.level = line->level;
    target.gisel = line->gisel;
    const char *refusal = line->obstacle;
    if (!refusal && line->has_family && line->family != target.arch.family)
        refusal = "the IR is written for another target";
    if (!refusal)
        refusal = take_chip(planner, given, line, &target);
    if (refusal)
        LIST_PUSH(arena, &found->refusals, arena_printf(arena, "line %u: %s", line->line, refusal));
    add_pipelines(arena, target, line->opt, refusal ? &found->stand_ins : &found->followed);
    const Arch *chosen = chosen_arch(planner, given);
    if (chosen && line->cpu && string_equal(line->cpu, chosen->name))
        add_pipelines(arena, target, line->opt, &found->on_chosen_arch);
}

static const char *joined(Arena *arena, const StringList *words, const char *separator) {
    enum { MOST_SHOWN = 8 };
    Text text = {0};
    for (uint32_t i = 0; i < MIN_OF(words->count, MOST_SHOWN); i++)
        text_printf(&text, "%s%s", i ? separator : "", words->items[i]);
    if (words->count > MOST_SHOWN)
        text_printf(&text, "%sand %u more", separator, words->count - MOST_SHOWN);
    return text_finish(&text, arena).data;
}

static void add_note(Arena *arena, StringList *notes, const char *note) {
    LIST_EACH(known, notes) {
        if (string_equal(*known, note))
            return;
    }
    LIST_PUSH(arena, notes, note);
}

/* What the RUN lines and the module ask for. */
static TargetList find_own_targets(const Planner *planner, const Target *given,
                                   TargetChoice *choice, StringList *notes) {
    Arena *arena = planner->arena;
    const RunLines *run_lines = &planner->request->run_lines;
    RunLineTargets found = {0};
    LIST_EACH(line, &run_lines->lines) {
        if (!is_irrelevant(planner, line))
            read_line(planner, given, line, &found);
    }
    const char *refusals = joined(arena, &found.refusals, "; ");
    if (found.refusals.count)
        add_note(arena, notes, arena_printf(arena, "RUN lines left out: %s", refusals));
    if (found.followed.count && run_lines->ignored_flags.count)
        add_note(arena, notes,
                 arena_printf(arena, "flags of RUN lines that are not passed on: %s",
                              joined(arena, &run_lines->ignored_flags, " ")));
    if (found.followed.count)
        return found.on_chosen_arch.count ? found.on_chosen_arch : found.followed;
    if (found.stand_ins.count) {
        choice->stand_in = refusals;
        return found.stand_ins;
    }
    bool names_no_pipeline =
        planner->module->language == &ir_language && !planner->request->is_source;
    add_pipelines(arena, planner->suited, names_no_pipeline ? OPT_EITHER : OPT_ALWAYS,
                  &found.followed);
    return found.followed;
}

static bool has_build(Arena *arena, const TargetList *targets, const Target *target) {
    LIST_EACH(known, targets) {
        if (string_equal(target_name(arena, known), target_name(arena, target)))
            return true;
    }
    return false;
}

static Target suited_target(const Module *module) {
    Target target =
        target_default(target_kind_for(module->language, module->arch.family), &module->arch);
    /* ptxas refuses to optimise what nvcc -G wrote. */
    if (module->language == &ptx_language && module->flags & PTX_DEBUG_TARGET)
        target.level = 0;
    return target;
}

TargetChoice targets_choose(Arena *arena, const TargetRequest *request, const Module *module,
                            StringList *notes) {
    const TargetList *asked = &request->judges.targets;
    Planner planner = {arena, request, module, suited_target(module),
                       asked->count || request->comment};
    TargetChoice choice = {0};
    TargetList further = {0}, with_opt = {0};
    for (uint32_t i = 0; i < MAX_OF(asked->count, 1); i++) {
        const Target *given = asked->count ? &asked->items[i] : NULL;
        TargetList own = find_own_targets(&planner, given, &choice, notes);
        if (i == 0)
            choice.own = under_comment(&planner, own.items);
        LIST_EACH(target, &own) {
            LIST_PUSH(arena, target == own.items ? &choice.builds : &further,
                      as_asked(&planner, given, target));
            target->noopt = false;
            LIST_PUSH(arena, &with_opt, as_asked(&planner, given, target));
        }
    }
    LIST_EACH(target, &further) {
        if (!has_build(arena, &choice.builds, target))
            LIST_PUSH(arena, &choice.builds, *target);
    }
    choice.first_extra = choice.builds.count;
    LIST_EACH(target, &with_opt) {
        if (!choice.stand_in && !has_build(arena, &choice.builds, target) &&
            can_run(&planner, target))
            LIST_PUSH(arena, &choice.builds, *target);
    }
    LIST_EACH(target, &choice.builds) {
        target->arch_given = target->level_given = true;
        target->as_cxx &= !request->is_source;
    }
    assert(choice.builds.count);
    return choice;
}
