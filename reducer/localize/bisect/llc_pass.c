#include "reducer/localize/bisect/llc_pass.h"

#include <string.h>

#include "core/base/stop.h"
#include "core/ir/ir.h"
#include "reducer/localize/bisect/bisect.h"
#include "reducer/localize/bisect/dumps.h"
#include "reducer/localize/bisect/switches.h"

enum { STOPPED_BUILD_SECONDS = 60 };

/* What differs between the back ends. */
static const struct {
    /* Prints the last IR that the reference can run. On AMDGPU, branches become intrinsics next. */
    const char *print_last_ir;
    /* For another register allocator, at level 0 and at the others; NULL if there is none. */
    const char *other_allocator[2];
} back_ends[] = {
    [ARCH_NVIDIA] = {"-print-before=nvptx-isel"},
    [ARCH_AMD] = {"-print-before=amdgpu-annotate-uniform",
                  {"-optimize-regalloc", "-sgpr-regalloc=basic -vgpr-regalloc=basic"}},
    [ARCH_X86] = {"-print-before=stack-protector", {"-optimize-regalloc", "-regalloc=basic"}},
};

/* These only optimise, and yet -opt-bisect-limit does not skip them. The last to run comes first.
 */
static const char *const unskipped_optimisations[] = {
    "si-pre-emit-peephole",
    "rewrite-partial-reg-uses",
    "detect-dead-lanes",
};

typedef struct Inquiry {
    const Bug *bug;
    Arena *arena;
    Culprit *culprit;
    Probe log;        /* with the passes' numbers, the last IR, and each change to the MIR */
    DumpList dumps;   /* of `log` */
    bool ir_is_right; /* the reference has found the last IR so */
} Inquiry;

static Stage stage_with_words(const Inquiry *inquiry, const char *words) {
    return stage_with_arguments(inquiry->arena, bug_stage(inquiry->bug), words);
}

static const Target *target_of(const Inquiry *inquiry) {
    return judge_target(inquiry->bug->judge);
}

static bool probe_printing_ir(const Inquiry *inquiry, const char *more, Probe *probe, Error *err) {
    Stage stage = stage_with_words(
        inquiry, arena_printf(inquiry->arena, "-print-module-scope %s",
                              back_ends[target_of(inquiry)->arch.family].print_last_ir));
    if (more)
        stage = stage_with_arguments(inquiry->arena, &stage, more);
    return bug_probe(inquiry->bug, inquiry->arena, &stage, probe, err);
}

static void blame(const Inquiry *inquiry, CulpritKind kind, const char *pass) {
    inquiry->culprit->kind = kind;
    inquiry->culprit->pass = pass;
}

static Presence presence_in_ir(const Inquiry *inquiry, const Dump *dump) {
    return bug_presence_in(inquiry->bug, &ir_language, bytes_of_string(dump->code));
}

/* A pass over regions prints no module, so its work shows only before the next pass. */
static bool find_first_wrong_ir(const Inquiry *inquiry, Error *err) {
    Probe probe;
    if (!probe_printing_ir(inquiry, "-print-after-all", &probe, err))
        return false;
    DumpList dumps = dumps_read(inquiry->arena, probe.messages);
    const Dump *last = NULL;
    Presence before = BUG_UNDECIDED;
    LIST_EACH(dump, &dumps) {
        if (dump->kind != DUMP_MODULE || (last && string_equal(last->code, dump->code)))
            continue;
        Presence after = presence_in_ir(inquiry, dump);
        if (after == BUG_PRESENT) {
            const char *pass = dump->is_before && last ? dump[-1].pass : dump->pass;
            if (pass && before == BUG_ABSENT) {
                blame(inquiry, CULPRIT_WRONG_IR, pass);
                inquiry->culprit->before = last->code;
                inquiry->culprit->after = dump->code;
            }
            break;
        }
        last = dump;
        before = after;
    }
    return true;
}

/* Fills the log, from a run of llc with `more` arguments, or NULL. */
static bool examine_ir(Inquiry *inquiry, const char *more, Error *err) {
    if (!probe_printing_ir(inquiry, more, &inquiry->log, err))
        return false;
    inquiry->dumps = dumps_read(inquiry->arena, inquiry->log.messages);
    const Dump *last = NULL;
    LIST_EACH(dump, &inquiry->dumps) {
        last = dump->kind == DUMP_MODULE ? dump : last;
    }
    Presence presence = last ? presence_in_ir(inquiry, last) : BUG_UNDECIDED;
    inquiry->ir_is_right = presence == BUG_ABSENT;
    return presence != BUG_PRESENT || find_first_wrong_ir(inquiry, err);
}

static void blame_change(const Inquiry *inquiry, CulpritKind kind, const Dump *change) {
    blame(inquiry, kind, change->pass);
    inquiry->culprit->after = change->code;
    /* The first line names the function, and then its properties. */
    size_t heading = strcspn(change->code, ":") + 1;
    for (const Dump *dump = inquiry->dumps.items; dump < change; dump++)
        if (dump->kind == DUMP_MIR && !strncmp(dump->code, change->code, heading))
            inquiry->culprit->before = dump->code;
}

/* The verifier stops llc after the first pass that it faults, so that one made the last change. */
static void examine_mir(const Inquiry *inquiry) {
    static const char marker[] = "*** Bad machine code: ";
    const char *complaint = strstr(inquiry->log.messages.data, marker);
    const Dump *last = NULL;
    LIST_EACH(dump, &inquiry->dumps) {
        last = dump->kind == DUMP_MIR ? dump : last;
    }
    if (!complaint || !last || !last->pass)
        return;
    complaint += strlen(marker);
    blame_change(inquiry, CULPRIT_INVALID_MIR, last);
    size_t length = strcspn(complaint, "*\n");
    while (length && strchr(" .", complaint[length - 1]))
        length--;
    inquiry->culprit->complaint = printable_text(inquiry->arena, complaint, length);
}

/* An llc that lacks an option, or a shared library that cannot read MIR, fails with an Error. */
static Presence presence_with(const Inquiry *inquiry, const char *words, Bytes input) {
    const Bug *bug = inquiry->bug;
    Stage stage = stage_with_words(inquiry, words);
    Verdict verdict;
    Build build;
    Error ignored;
    return judge_stage(bug->judge, inquiry->arena, &bug->kernel, &stage, input, NULL, &verdict,
                       &build, &ignored)
               ? bug_presence(bug, verdict)
               : BUG_UNDECIDED;
}

/* MIR does not hold all of llc's state, so the bug must survive the stop too. */
static bool absence_cures(const Inquiry *inquiry, const char *pass) {
    Arena *arena = inquiry->arena;
    Stage first_part = stage_with_words(inquiry, arena_printf(arena, "-stop-before=%s", pass));
    StageResult stopped;
    Error ignored;
    if (!stage_run(arena, &first_part, bug_stage_input(inquiry->bug, inquiry->bug->stage),
                   STOPPED_BUILD_SECONDS, &stopped, &ignored) ||
        stopped.status != BUILD_OK)
        return false;
    Bytes mir = stopped.output;
    return presence_with(inquiry, arena_printf(arena, "-x=mir -start-after=%s", pass), mir) ==
               BUG_ABSENT &&
           presence_with(inquiry, arena_printf(arena, "-x=mir -start-before=%s", pass), mir) ==
               BUG_PRESENT;
}

static void leave_out_optimisations(const Inquiry *inquiry) {
    if (compiler_is_library(&bug_stage(inquiry->bug)->compiler))
        return;
    for (size_t i = 0; i < COUNT_OF(unskipped_optimisations) && !inquiry->culprit->pass; i++) {
        const Dump *change = NULL;
        LIST_EACH(dump, &inquiry->dumps) {
            if (dump->kind == DUMP_MIR && dump->pass &&
                string_equal(dump->pass, unskipped_optimisations[i]))
                change = dump;
        }
        if (change && absence_cures(inquiry, change->pass))
            blame_change(inquiry, CULPRIT_OMITTED_PASS, change);
    }
}

static const Dump *first_mir(const Inquiry *inquiry) {
    LIST_EACH(dump, &inquiry->dumps) {
        if (dump->kind == DUMP_MIR)
            return dump;
    }
    return NULL;
}

/* With no optional pass after instruction selection, the allocator and the selector are the two
 * that llc has others for. Another selector also changes what is allocated, so it comes second. */
static void replace_passes(const Inquiry *inquiry) {
    const Target *target = target_of(inquiry);
    Arena *arena = inquiry->arena;
    const char *limit = bisection_argument(arena, NULL, inquiry->culprit->pass_number);
    const char *allocator = back_ends[target->arch.family].other_allocator[target->level > 0];
    const char *selector = switch_to_other_selector(target);
    const Dump *selected = first_mir(inquiry);
    Bytes input = bug_stage_input(inquiry->bug, inquiry->bug->stage);
    if (allocator &&
        presence_with(inquiry, arena_printf(arena, "%s %s", limit, allocator), input) == BUG_ABSENT)
        blame(inquiry, CULPRIT_REPLACED_PASS, target->level ? "greedy" : "regallocfast");
    else if (selector && selected && selected->pass &&
             presence_with(inquiry, arena_printf(arena, "%s %s", limit, selector), input) ==
                 BUG_ABSENT)
        blame(inquiry, CULPRIT_REPLACED_PASS, target->gisel ? "GlobalISel" : selected->pass);
}

/* The last step that is logged before there is any MIR, which for SelectionDAG is the selector. */
static uint32_t selector_step(const Inquiry *inquiry) {
    const Dump *selected = first_mir(inquiry);
    Bytes log = inquiry->log.messages;
    return selected
               ? bisection_count_passes((Bytes){log.data, (size_t)(selected->title - log.data)})
               : 0;
}

/* The log is cut short if the verifier stopped llc, or if it is very long. */
static bool bisect(const Inquiry *inquiry, BisectedPass *step, Error *err) {
    bool is_whole = bug_presence(inquiry->bug, inquiry->log.verdict) == BUG_PRESENT &&
                    inquiry->log.messages.size < PROCESS_MAX_ERROR_BYTES;
    return bisect_passes(inquiry->bug, inquiry->arena, is_whole ? &inquiry->log.messages : NULL,
                         selector_step(inquiry), step, err);
}

/* LLVM 19 logs a pass's description, which the title of a dump has before the name. */
static bool step_runs(const Inquiry *inquiry, const BisectedPass *step, const char *pass) {
    const char *title = arena_printf(inquiry->arena, " %s (%s)", step->name, pass);
    return string_equal(step->name, pass) || strstr(inquiry->log.messages.data, title);
}

static void weigh_step(const Inquiry *inquiry, const BisectedPass *step) {
    Culprit *culprit = inquiry->culprit;
    bool is_cleared = step->name && inquiry->ir_is_right && step->number < selector_step(inquiry);
    if (step->number == NO_INDEX)
        return;
    culprit->pass_number = step->number;
    if (!culprit->pass && (is_cleared || !step->name)) {
        culprit->kind = CULPRIT_REQUIRED_PASS;
        replace_passes(inquiry);
    }
    if (step->name && (culprit->pass ? !step_runs(inquiry, step, culprit->pass) : is_cleared))
        culprit->exposing_pass = step->name;
    else if (step->name && !culprit->pass)
        blame(inquiry, CULPRIT_BISECTED_PASS, step->name);
}

bool llc_find_pass(const Bug *bug, Arena *arena, bool always_bisect, Culprit *culprit, Error *err) {
    Inquiry inquiry = {bug, arena, culprit};
    if (!examine_ir(&inquiry, "-opt-bisect-limit=-1 -print-changed=quiet -verify-machineinstrs",
                    err))
        return false;
    if (!culprit->pass)
        examine_mir(&inquiry);
    leave_out_optimisations(&inquiry);
    BisectedPass step = {.number = NO_INDEX};
    if ((always_bisect || !culprit->pass) && !bisect(&inquiry, &step, err))
        return false;
    weigh_step(&inquiry, &step);
    return !stop_requested() || FAIL(err, "interrupted");
}

bool llc_find_ir_pass(const Bug *bug, Arena *arena, const char **pass, bool *is_right, Error *err) {
    Culprit culprit = {0};
    Inquiry inquiry = {bug, arena, &culprit};
    bool ok = examine_ir(&inquiry, NULL, err);
    *pass = culprit.pass;
    *is_right = inquiry.ir_is_right;
    return ok;
}
