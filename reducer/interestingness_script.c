#include "reducer/interestingness_script.h"

#include <inttypes.h>
#include <string.h>

#include "core/program/launch_flags.h"

/* Linux refuses to start a program with an argument of 128 KiB. */
enum { MOST_COMMAND_LINE_BYTES = 100 * 1000 };

static void append_judge_options(Text *out, const Judge *judge, const JudgeOptions *limits) {
    if (judge_target(judge)->kind->emulator)
        text_printf(out, " --runner %s", judge_uses_hardware(judge) ? "gpu" : "emulator");
    if (limits->run_seconds > 0)
        text_printf(out, " --timeout %g", limits->run_seconds);
    if (limits->compile_seconds > 0)
        text_printf(out, " --compile-timeout %g", limits->compile_seconds);
    if (limits->max_steps)
        text_printf(out, " --max-steps %" PRIu64, limits->max_steps);
}

/* Each option starts a line. */
static void append_launch(Text *out, Arena *arena, const char *launch) {
    char *words = arena_string(arena, launch);
    for (char *word; (word = strsep(&words, " "));) {
        text_append(out, string_starts_with(word, "--") ? " \\\n    " : " ");
        text_append_shell_word(out, word);
    }
}

Bytes interestingness_script_text(Arena *arena, const InterestingnessScript *script) {
    const char *verdict = verdict_name(script->verdict);
    Target located = *judge_target(script->judge);
    located.location = target_location(&located);
    const char *target = target_name(arena, &located);
    Text out = {0};
    text_printf(&out, "#!/bin/sh\n# Exits with 0 while the file's verdict is %s.\nexec ", verdict);
    text_append_command(&out, (const char *const[]){script->lanesmith, "check", "--expect", verdict,
                                                    "-t", target, NULL});
    append_judge_options(&out, script->judge, script->limits);
    LIST_EACH(option, &script->source_options) {
        text_append(&out, " --source-option ");
        text_append_shell_word(&out, *option);
    }
    Text line = {0};
    launch_print(script->launch, &line);
    Bytes launch = text_finish(&line, arena);
    bool is_long = launch.size > MOST_COMMAND_LINE_BYTES;
    if (is_long)
        text_append(&out, " --launch-from \"$0\"");
    else
        append_launch(&out, arena, launch.data);
    /* C-Vise gives no argument: the file is in the current folder, under its own name. */
    text_append(&out, " \\\n    \"${1:-$(printf %s ");
    text_append_shell_word(&out, script->file_name);
    text_append(&out, ")}\"\n");
    /* The shell reads nothing after `exec`. */
    if (is_long)
        text_printf(&out, "// " LAUNCH_MARK " %s\n", launch.data);
    return text_finish(&out, arena);
}
