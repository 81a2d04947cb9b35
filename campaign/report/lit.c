#include "campaign/report/lit.h"

#include <string.h>

#include "campaign/report/lit_check.h"
#include "campaign/report/quote.h"

bool lit_test_applies(const Bug *bug) {
    return lit_subject_of(bug).pipeline.count > 0;
}

static void print_commands(Arena *arena, const Pipeline *pipeline, bool is_checked, Text *out) {
    for (uint32_t i = 0; i < pipeline->count; i++) {
        Stage stage = is_checked ? lit_stage(arena, &pipeline->stages[i]) : pipeline->stages[i];
        text_printf(out, "%s %s", i ? " |" : "; RUN:", stage.compiler.kind->name);
        LIST_EACH(argument, &stage.arguments) {
            text_printf(out, " %s", quote_lit_word(arena, *argument));
        }
        text_append(out, i ? "" : " < %s");
    }
}

static void print_explanation(const LitBuilds *builds, const LitCheck *check, Text *out) {
    text_printf(out, "; This %s %s.\n", check->filecheck.is_wanted ? "asks for" : "rules out",
                check->description);
    uint32_t passing = 0;
    LIST_EACH(right, &builds->right) {
        if (!filecheck_fails(&check->filecheck, &right->code))
            text_printf(out, "%s%s",
                        passing++ ? ", " : "; It passes where the code is right: ", right->name);
    }
    text_append(out, passing ? ".\n" : "; No right build was found on which it passes.\n");
    bool is_fragile = false;
    LIST_EACH(code, &builds->rearranged) {
        is_fragile |= !filecheck_fails(&check->filecheck, code);
    }
    if (is_fragile)
        text_append(out, "; Another schedule or register allocation can make it pass too.\n");
}

/* FileCheck would take for a directive whatever in the kernel looks like one. */
static const char *unused_prefix(Arena *arena, const char *input) {
    const char *prefix = "CHECK";
    for (unsigned i = 2; strstr(input, prefix); i++)
        prefix = arena_printf(arena, "CHECK%u", i);
    return prefix;
}

static bool print_test(const Bug *bug, Arena *arena, const Localization *localization, Text *out,
                       Error *err) {
    LitSubject subject = lit_subject_of(bug);
    bool is_checked = verdict_blames_code(bug->judgement.verdict);
    LitBuilds builds;
    if (!lit_subject_narrow(bug, arena, &localization->culprit, &subject, err) ||
        (is_checked && !lit_builds_make(bug, arena, localization, &subject, &builds, err)))
        return false;
    print_commands(arena, &subject.pipeline, is_checked, out);
    /* After END. lit reads no further, so nothing in the kernel can become a command. */
    if (!is_checked) {
        text_printf(out, " > /dev/null\n; END.\n\n%s", subject.input.data);
        return true;
    }
    LitCheck check = lit_check_choose(arena, &builds, bug->judgement.verdict);
    const char *prefix = unused_prefix(arena, subject.input.data);
    if (!check.filecheck.lines.count) {
        text_printf(out,
                    " | FileCheck %%s\n; END.\n\n; The output has no code. Say what it should "
                    "have.\n\n%s",
                    subject.input.data);
        return true;
    }
    text_append(out, " | ");
    filecheck_print_command(&check.filecheck, prefix, out);
    text_append(out, "\n; END.\n\n");
    print_explanation(&builds, &check, out);
    filecheck_print_directives(&check.filecheck, prefix, out);
    text_printf(out, "\n%s", subject.input.data);
    return true;
}

bool lit_test_print(const Bug *bug, const Localization *localization, Text *out, Error *err) {
    Arena scratch = {0};
    bool ok = print_test(bug, &scratch, localization, out, err);
    arena_free(&scratch);
    return ok;
}
