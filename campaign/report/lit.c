#include "campaign/report/lit.h"

#include <string.h>

#include "campaign/report/quote.h"
#include "runners/compilers/llvm.h"

enum { COMPILE_SECONDS = 600 };

static bool is_llvm(const Stage *stage) {
    return stage->compiler.kind == &opt_kind || stage->compiler.kind == &llc_kind;
}

/* The stages that the test runs: the one with the bug, or all that may have it. A crash can be the
 * next stage's refusal of what this one wrote. */
static Pipeline choose_stages(const Bug *bug, Arena *arena, uint32_t first) {
    bool is_alone = bug_stage(bug) && verdict_blames_code(bug->judgement.verdict);
    uint32_t end = is_alone ? first + 1 : bug->pipeline.count;
    Pipeline chosen = {0};
    for (uint32_t i = first; i < end && is_llvm(&bug->pipeline.stages[i]); i++) {
        Stage *stage = &chosen.stages[chosen.count++];
        *stage = bug->pipeline.stages[i];
        stage->arguments = (StringList){0};
        LIST_EACH(argument, &bug->pipeline.stages[i].arguments) {
            if (!string_equal(*argument, "-filetype=obj"))
                LIST_PUSH(arena, &stage->arguments, *argument);
        }
    }
    return chosen;
}

static void print_commands(Arena *arena, const Pipeline *pipeline, Text *out) {
    for (uint32_t i = 0; i < pipeline->count; i++) {
        const Stage *stage = &pipeline->stages[i];
        text_printf(out, "%s %s", i ? " |" : "; RUN:", stage->compiler.kind->name);
        LIST_EACH(argument, &stage->arguments) {
            text_printf(out, " %s", quote_lit_word(arena, *argument));
        }
        text_append(out, i ? "" : " < %s");
    }
}

/* Instructions are the indented lines that are neither directives nor comments. */
static void print_checks(Arena *arena, const char *prefix, const char *code, Text *out) {
    for (char *rest = arena_string(arena, code); rest;) {
        const char *line = strsep(&rest, "\n"), *text = line + strspn(line, " \t");
        if (string_starts_with(text, ".amdgpu_metadata"))
            break;
        if (text != line && *text && !strchr(".;#/", *text))
            text_printf(out, "; %s{LITERAL}: %.*s\n", prefix, (int)strcspn(text, "\r"), text);
    }
}

static bool print_test(const Bug *bug, Arena *arena, Text *out, Error *err) {
    uint32_t first = bug_stage(bug) ? bug->stage : 0;
    Pipeline pipeline = choose_stages(bug, arena, first);
    if (!pipeline.count)
        return true;
    Bytes input = bug_stage_input(bug, first);
    print_commands(arena, &pipeline, out);
    /* After END. lit reads no further, so nothing in the kernel can become a command. */
    if (!verdict_blames_code(bug->judgement.verdict)) {
        text_printf(out, " > /dev/null\n; END.\n\n%s", input.data);
        return true;
    }
    Build build;
    if (!pipeline_build(arena, &pipeline, input, COMPILE_SECONDS, &build, err))
        return false;
    if (build.status != BUILD_OK)
        return FAIL(err, "cannot make the lit test: %s", build.detail);
    const char *prefix = "WRONG";
    for (unsigned i = 2; strstr(input.data, prefix); i++)
        prefix = arena_printf(arena, "WRONG%u", i);
    text_printf(out,
                " | not FileCheck %%s --check-prefix=%s\n; END.\n\n"
                "; This fails while the code below is produced, which is wrong.\n"
                "; With the fix, check for the right code instead.\n\n",
                prefix);
    print_checks(arena, prefix, build.outputs[pipeline.count - 1].data, out);
    text_printf(out, "\n%s", input.data);
    return true;
}

bool lit_test_print(const Bug *bug, Text *out, Error *err) {
    Arena scratch = {0};
    bool ok = print_test(bug, &scratch, out, err);
    arena_free(&scratch);
    return ok;
}
