#include <stdio.h>

#include "cli/manual.h"
#include "oracle/judge/verdict.h"
#include "runners/target.h"

static const char opening[] =
    "# bash completion for lanesmith, written by: lanesmith help --bash\n"
    "_lanesmith() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} choices='' options='' previous=''\n"
    "    ((COMP_CWORD < 3)) || previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    case $COMP_CWORD:${COMP_WORDS[1]}:$previous in\n";

static const char closing[] =
    "    esac\n"
    "    [[ $word != -* ]] || choices=$options\n"
    "    COMPREPLY=()\n"
    "    for word in $(compgen -W \"$choices\" -- \"$word\"); do COMPREPLY+=(\"$word\"); done\n"
    "}\n"
    "complete -o default -F _lanesmith lanesmith\n";

/* With no choices, bash offers file names. */
static const char *choices_for(Arena *arena, const char *value_name) {
    Text words = {0};
    if (string_equal(value_name, "RUNNER"))
        text_append(&words, " auto gpu emulator both");
    for (size_t i = 0; string_equal(value_name, "TARGET") && i < target_kind_count; i++)
        text_printf(&words, " %s", target_kinds[i].name);
    for (Verdict verdict = 0; string_equal(value_name, "VERDICT") && verdict < VERDICT_COUNT;
         verdict++)
        text_printf(&words, " %s", verdict_name(verdict));
    return text_finish(&words, arena).data;
}

static void print_cases(const Command *command) {
    Arena scratch = {0};
    Text names = {0};
    const Option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        text_printf(&names, "%s ", option->name);
        const char *choices = option->value_name ? choices_for(&scratch, option->value_name) : "";
        if (!*choices)
            continue;
        printf("    *:%s:%s", command->name, option->name);
        if (option->letter)
            printf(" | *:%s:-%c", command->name, option->letter);
        printf(") choices='%s' ;;\n", choices + 1);
    }
    printf("    *:%s:*) options='%s--help' ;;\n", command->name, text_string(&names));
    text_free(&names);
    arena_free(&scratch);
}

void print_bash_completion(const Command *const *commands) {
    fputs(opening, stdout);
    fputs("    1:* | 2:help:*) options='--help --version' choices='", stdout);
    for (const Command *const *command = commands; *command; command++)
        printf("%s ", (*command)->name);
    puts("help' ;;");
    for (; *commands; commands++)
        print_cases(*commands);
    fputs(closing, stdout);
}
