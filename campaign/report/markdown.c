#include "campaign/report/markdown.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "campaign/report/quote.h"
#include "core/base/version.h"
#include "core/ir/ir.h"
#include "core/kernel_file/comments.h"
#include "core/program/cxx_name.h"
#include "core/program/launch_flags.h"
#include "oracle/judge/outputs.h"
#include "oracle/reach/classify.h"
#include "runners/compilers/ptxas.h"

enum { MOST_ROWS = 16, MOST_MESSAGE_BYTES = 4000, MOST_LAUNCH_BYTES = 2000 };

typedef struct Page {
    const Bug *bug;
    const Localization *localization;
    Arena *arena;
    Text text;
} Page;

static const char *shortened(Arena *arena, const char *text, size_t most) {
    return strlen(text) > most ? arena_printf(arena, "%.*s ...", (int)most, text) : text;
}

static void add_opcode(Arena *arena, const char *operation, StringList *opcodes) {
    const char *opcode = arena_substring(arena, operation, strcspn(operation, " "));
    LIST_EACH(other, opcodes) {
        if (string_equal(*other, opcode))
            return;
    }
    LIST_PUSH(arena, opcodes, opcode);
}

/* A front end's vendor knows nothing of lanesmith's IR, so its own PTX must do. */
static StringList find_computing_opcodes(Arena *arena, const Slice *slice) {
    enum { MOST_OPCODES = 4 };
    StringList opcodes = {0};
    for (uint32_t i = 0; !slice->is_whole && i < slice->lines.count; i++) {
        const char *line = slice->lines.items[i] + strspn(slice->lines.items[i], " \t");
        const char *opcode = arena_substring(arena, line, strcspn(line, ". \t;"));
        if (islower((unsigned char)*opcode) && !assembly_matches(opcode, "ld st mov cvta"))
            add_opcode(arena, opcode, &opcodes);
    }
    return opcodes.count <= MOST_OPCODES ? opcodes : (StringList){0};
}

static void write_title(Page *page) {
    static const char *const symptoms[VERDICT_COUNT] = {
        [VERDICT_MISCOMPILE] = "Wrong result", [VERDICT_ATOMICITY] = "Broken atomic access",
        [VERDICT_HANG] = "Endless code",       [VERDICT_FAULT] = "Trapping code",
        [VERDICT_COMPILER_CRASH] = "Crash",    [VERDICT_COMPILER_HANG] = "Hang",
    };
    const Target *target = judge_target(page->bug->judge);
    const Culprit *culprit = &page->localization->culprit;
    Verdict verdict = page->bug->judgement.verdict;
    bool is_frontend = judgement_blames_frontend(&page->bug->judgement);
    text_printf(&page->text, "# [%s] %s %s %s", is_frontend ? culprit->stage : target->kind->name,
                symptoms[verdict], verdict_blames_code(verdict) ? "from" : "in",
                culprit->stage ? culprit->stage : "the compilers at");
    if (!is_frontend)
        text_printf(&page->text, " -O%u%s", target->level, target->gisel ? " with GlobalISel" : "");
    text_printf(&page->text, " for %s", target->arch.name);
    if (culprit->pass)
        text_printf(&page->text, " (%s)", quote_span(page->arena, culprit->pass));
    const Explanation *explanation = &page->localization->explanation;
    StringList opcodes = {0};
    if (is_frontend && !explanation->mistake)
        opcodes = find_computing_opcodes(page->arena, &page->localization->slice);
    else if (verdict_blames_code(verdict))
        text_printf(&page->text, ": %s", quote_words(page->arena, explanation->title));
    for (uint32_t i = 0; i < opcodes.count; i++)
        text_printf(&page->text, "%s %s", i ? "," : ":", quote_span(page->arena, opcodes.items[i]));
    text_append(&page->text, "\n\n");
}

static const char *describe_evidence(const Page *page) {
    const Bug *bug = page->bug;
    const char *runner = quote_span(page->arena, judge_runner_description(bug->judge));
    if (!verdict_blames_code(bug->judgement.verdict))
        return "the compiler itself failed; no kernel was run.";
    const char *where =
        judge_uses_hardware(bug->judge)
            ? arena_printf(page->arena, "it ran on hardware: %s.", runner)
            : arena_printf(page->arena,
                           "emulated. **This has not run on a GPU.** The compiled code ran in "
                           "lanesmith's own model (%s), which could be wrong.",
                           runner);
    if (bug->judgement.evidence != EVIDENCE_UNCONFIRMED)
        return where;
    return arena_printf(page->arena, "**unconfirmed**; %s", where);
}

static void write_summary(Page *page) {
    const Bug *bug = page->bug;
    Arena *arena = page->arena;
    if (bug->judgement.detail)
        quote_block(&page->text, "text", bug->judgement.detail);
    text_append(&page->text, "- Versions:");
    for (uint32_t i = 0; i < bug->pipeline.count; i++) {
        const Compiler *compiler = &bug->pipeline.stages[i].compiler;
        text_printf(&page->text, "%s %s %s", i ? "," : "", compiler->kind->name,
                    quote_words(arena, compiler->version));
    }
    text_printf(&page->text, "\n- Target: %s\n- Evidence: %s\n",
                quote_span(arena, target_portable_name(arena, judge_target(bug->judge))),
                describe_evidence(page));
    const char *versions = versions_describe(arena, &page->localization->versions);
    if (versions)
        text_printf(&page->text, "- Installed versions: %s.\n", quote_words(arena, versions));
    const char *reach =
        reach_describe(arena, reach_classify(arena, judge_target(bug->judge), &bug->kernel, false));
    if (reach)
        text_printf(&page->text, "- Reach: %s.\n", quote_words(arena, reach));
    if (bug->judgement.caveat)
        text_printf(&page->text, "- Why it is unconfirmed: %s\n",
                    quote_words(arena, bug->judgement.caveat));
    if (bug->judgement.control)
        text_printf(&page->text,
                    "- Control: built as %s, the kernel is right on the same runner.\n",
                    quote_span(arena, bug->judgement.control));
    text_append_char(&page->text, '\n');
}

/* The launch line and the checksums mean nothing to a maintainer. */
static const char *without_own_comments(Arena *arena, const char *source) {
    Text text = {0};
    for (char *rest = arena_string(arena, source); rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        bool is_own = (*line == ';' || string_starts_with(line, "//")) && strstr(line, "lanesmith");
        if (!is_own && (*line || text.size))
            text_printf(&text, "%s\n", line);
    }
    return text_finish(&text, arena).data;
}

/* Whoever mends ptxas starts from PTX, and may not have the front end that wrote it. */
static void write_ptxas_input(Page *page) {
    const Bug *bug = page->bug;
    if (!bug_stage(bug) || bug_stage(bug)->compiler.kind != &ptxas_kind || bug->stage == 0)
        return;
    Text text = {0};
    const char *ptx = source_without_comments(page->arena, bug_stage_input(bug, bug->stage).data);
    for (char *rest = arena_string(page->arena, ptx); rest;) {
        const char *line = strsep(&rest, "\n");
        int length = (int)strlen(line);
        while (length && isspace((unsigned char)line[length - 1]))
            length--;
        if (length)
            text_printf(&text, "%.*s\n", length, line);
    }
    text_printf(&page->text, "## The PTX that ptxas gets\n\n");
    quote_block(&page->text, "ptx", text_string(&text));
    text_free(&text);
}

static void write_kernel(Page *page) {
    const Bug *bug = page->bug;
    text_append(&page->text, "## Kernel\n\n");
    quote_block(&page->text,
                bug_starts_from_cxx(bug)                       ? "cpp"
                : bug->kernel.module->language == &ir_language ? "llvm"
                                                               : "ptx",
                without_own_comments(page->arena, bug->source.data));
    if (!verdict_blames_code(bug->judgement.verdict))
        return;
    Text launch = {0};
    launch_print(bug->kernel.launches.items, &launch);
    text_printf(&page->text,
                "%s is launched as follows. An argument with brackets is a buffer, which holds "
                "zeros unless values follow. The host program spells them all out.\n\n",
                quote_span(page->arena, bug_starts_from_cxx(bug)
                                            ? cxx_name(page->arena, reproducer_kernel_name(bug))
                                            : reproducer_kernel_name(bug)));
    quote_block(&page->text, "text",
                shortened(page->arena, text_string(&launch), MOST_LAUNCH_BYTES));
    text_free(&launch);
}

static bool kernel_changes(const Launch *launch, const Outcome *expected, OutputPosition at) {
    const Buffer *buffer = &expected->buffers[at.argument];
    size_t width = output_element_bits(launch, expected, at.argument) / 8;
    uint64_t known = output_known_bits(launch, expected, at), before = 0;
    if (output_bounded(expected, at).count)
        return true;
    if (buffer->variable)
        return known && buffer->written && buffer->written[at.element * width] != BYTE_UNTOUCHED;
    memcpy(&before, launch->args.items[at.argument].bytes + at.element * width, width);
    return (output_bits(launch, expected, at) ^ before) & known;
}

/* False if the element has no bounds to show. A result that spans several is shown with the first.
 */
static bool write_range_rows(Page *page, const Outcome *actual, OutputPosition at) {
    const Outcome *expected = &page->bug->judgement.expected;
    BoundedResultList results = output_bounded(expected, at);
    bool has_any = false;
    LIST_EACH(result, &results) {
        if (actual && !buffer_is_outside(&actual->buffers[at.argument], result))
            continue;
        has_any = true;
        BoundsMiss miss = output_describe_miss(page->arena, expected, actual ? actual : expected,
                                               at.argument, result);
        if (result->start / expected->buffers[at.argument].element_bits == at.element)
            text_printf(&page->text, "| %s | %s | %s |\n", quote_words(page->arena, miss.place),
                        miss.range, actual ? miss.value : "none");
    }
    return has_any;
}

static void write_value_row(Page *page, const Outcome *actual, OutputPosition at) {
    Arena *arena = page->arena;
    const Launch *launch = page->bug->kernel.launches.items;
    const Outcome *expected = &page->bug->judgement.expected;
    int digits = (int)output_element_bits(launch, expected, at.argument) / 4;
    uint64_t known = output_known_bits(launch, expected, at);
    bool holds_nan = output_holds_nan(launch, expected, at);
    text_printf(&page->text, "| %s[%u] | ",
                quote_words(arena, output_name(arena, expected, at.argument)), at.element);
    if (known)
        text_printf(&page->text, "`0x%0*" PRIx64 "`%s", digits,
                    output_bits(launch, expected, at) & known, holds_nan ? " with " : "");
    text_append(&page->text, holds_nan ? "a NaN | " : " | ");
    if (actual)
        text_printf(&page->text, "`0x%0*" PRIx64 "` |\n", digits,
                    output_bits(launch, actual, at) & (holds_nan ? UINT64_MAX : known));
    else
        text_append(&page->text, "none |\n");
}

/* A row for each wrong element; without an actual outcome, for each that the kernel changes. */
static void write_value_rows(Page *page, const Outcome *actual) {
    const Launch *launch = page->bug->kernel.launches.items;
    const Outcome *expected = &page->bug->judgement.expected;
    uint32_t rows = 0;
    for (OutputPosition at = {0}; at.argument < expected->buffer_count; at.argument++) {
        uint32_t length = output_length(launch, expected, at.argument);
        for (at.element = 0; at.element < length; at.element++) {
            bool is_shown = actual ? output_differs(launch, expected, actual, at)
                                   : kernel_changes(launch, expected, at);
            if (is_shown && rows++ < MOST_ROWS && !write_range_rows(page, actual, at))
                write_value_row(page, actual, at);
        }
    }
    if (rows > MOST_ROWS)
        text_printf(&page->text, "| and %u more | | |\n", rows - MOST_ROWS);
}

static const char *describe_reference(const Bug *bug) {
    if (!bug_starts_from_cxx(bug))
        return "an interpreter of the kernel's source, which met no undefined behaviour";
    if (!bug->kernel.source)
        return "an interpreter of the LLVM IR from which this source was printed, which met no "
               "undefined behaviour";
    if (bug->judgement.evidence == EVIDENCE_UNCONFIRMED)
        return "an interpreter of another build of this source, as the summary says";
    return "an interpreter of clang's IR for this source before any optimisation, which met no "
           "undefined behaviour. nvcc's own build with `-Xcicc=-O0` does not contradict them";
}

static void write_values(Page *page) {
    const Judgement *judgement = &page->bug->judgement;
    if (!verdict_blames_code(judgement->verdict)) {
        if (page->bug->build.messages.size) {
            text_append(&page->text, "## The compiler's messages\n\n");
            quote_block(&page->text, "text",
                        shortened(page->arena, page->bug->build.messages.data, MOST_MESSAGE_BYTES));
        }
        return;
    }
    text_append(&page->text, "## Expected and actual values\n\n");
    if (judgement->verdict == VERDICT_ATOMICITY) {
        text_append(&page->text, "The values are right while nothing else touches the memory, so "
                                 "the host program finds no difference. The fault is in the "
                                 "accesses: see the machine code.\n\n");
        return;
    }
    text_append(&page->text, "| Element | Expected | Actual |\n|---|---|---|\n");
    write_value_rows(page, judgement->actual.buffers ? &judgement->actual : NULL);
    text_printf(&page->text, "\nThe expected values come from %s. Unspecified bits are left out.",
                describe_reference(page->bug));
    if (outputs_count_written(&judgement->expected).bounded)
        text_append(&page->text, " A range holds every result that the specification permits, "
                                 "given the errors that it documents.");
    text_append(&page->text, "\n\n");
}

static void write_commands(Page *page, const Reproducer *reproducer) {
    text_append(&page->text, "## To reproduce\n\n");
    quote_block(&page->text, "sh", reproducer->commands);
    LIST_EACH(file, &reproducer->files) {
        text_printf(&page->text, "- %s: %s\n", quote_span(page->arena, file->name), file->purpose);
    }
    text_append_char(&page->text, '\n');
}

static void write_part(Page *page, const char *introduction, const char *body) {
    if (!body)
        return;
    text_printf(&page->text, "%s:\n\n", introduction);
    quote_block(&page->text, "text", body);
}

static void write_culprit(Page *page) {
    const Localization *localization = page->localization;
    Arena *arena = page->arena;
    Change change = change_trim(arena, &localization->change);
    text_append(&page->text, "## Culprit\n\n");
    quote_block(&page->text, "text", localization_describe_culprit(arena, localization));
    if (change.wrong_arguments)
        text_printf(&page->text,
                    "Give %s the `right` or `wrong` arguments to see the fault go and come.\n\n",
                    localization->culprit.stage);
    write_part(page, change.counter ? "Without that rewrite" : "Before the pass", change.before);
    write_part(page, change.counter ? "With it" : "After it", change.after);
    write_part(page, "Other builds", localization_describe_variants(arena, localization));
    if (localization->slice.instructions)
        text_append(&page->text, localization->slice.frontend ? "## The front end's output\n\n"
                                                              : "## Machine code\n\n");
    write_part(page, localization_describe_slice(arena, localization),
               localization_slice_text(arena, localization));
}

Bytes markdown_report(const Bug *bug, Arena *arena, const Localization *localization,
                      const Reproducer *reproducer) {
    Page page = {bug, localization, arena};
    write_title(&page);
    write_summary(&page);
    write_kernel(&page);
    write_ptxas_input(&page);
    write_values(&page);
    write_commands(&page, reproducer);
    write_culprit(&page);
    text_append(&page.text, "---\n\nFound with lanesmith " LANESMITH_VERSION
                            ", a compiler fuzzer, which also drafted this report.\n");
    return text_finish(&page.text, arena);
}
