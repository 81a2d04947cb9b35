#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 28 };

bool option_flag(UNUSED Arena *arena, UNUSED const Option *option, UNUSED const char *value,
                 void *field, UNUSED Error *err) {
    *(bool *)field = true;
    return true;
}

bool option_string(UNUSED Arena *arena, const Option *option, const char *value, void *field,
                   Error *err) {
    *(const char **)field = value;
    return *value || FAIL(err, "%s needs a value", option->name);
}

bool option_strings(Arena *arena, UNUSED const Option *option, const char *value, void *field,
                    UNUSED Error *err) {
    LIST_PUSH(arena, (StringList *)field, value);
    return true;
}

bool option_number(UNUSED Arena *arena, const Option *option, const char *value, void *field,
                   Error *err) {
    OptionalNumber *number = field;
    number->given = true;
    return string_to_u64(value, &number->value) ||
           FAIL(err, "%s takes a whole number, not '%s'", option->name, value);
}

bool option_count(UNUSED Arena *arena, const Option *option, const char *value, void *field,
                  Error *err) {
    uint64_t count;
    if (!string_to_u64(value, &count) || count == 0 || count > INT32_MAX)
        return FAIL(err, "%s takes a whole number from 1 up, not '%s'", option->name, value);
    *(uint32_t *)field = (uint32_t)count;
    return true;
}

bool option_seconds(UNUSED Arena *arena, const Option *option, const char *value, void *field,
                    Error *err) {
    static const char units[] = "smhd";
    static const double unit_seconds[] = {1, 60, 3600, 86400}, most = 1e9;
    double total = 0;
    const char *rest = value;
    while (*rest >= '0' && *rest <= '9') {
        char *end;
        double amount = strtod(rest, &end);
        const char *unit = *end ? strchr(units, *end) : NULL;
        total += amount * (unit ? unit_seconds[unit - units] : 1);
        rest = end + (unit != NULL);
    }
    if (*rest || total <= 0 || total > most)
        return FAIL(err, "%s takes a time such as 90s, 2m or 1h30m, not '%s'", option->name, value);
    *(double *)field = total;
    return true;
}

bool option_needs_value(const Option *option) {
    return option->value_name && *option->value_name != '[';
}

const Option *command_option(const Command *command, size_t index) {
    for (const OptionGroup *group = command->groups; group < command->groups + MAX_OPTION_GROUPS;
         group++)
        for (const Option *option = group->options; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

static void print_option(const Option *option) {
    int width = option->letter ? printf("  -%c, %s", option->letter, option->name)
                               : printf("      %s", option->name);
    if (option->value_name)
        width += printf("%s%s", option_needs_value(option) ? " " : "", option->value_name);
    printf("%*s%s\n", MAX_OF(HELP_COLUMN - width, 2), "", option->help);
}

static void print_help(const Command *command) {
    printf("Usage: lanesmith %s [OPTION]...%s%s\n%s\n\nOptions:\n", command->name,
           *command->operands ? " " : "", command->operands, command->summary);
    const Option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++)
        print_option(option);
    if (command->notes)
        printf("\n%s\n", command->notes);
    printf("\nExample:\n  %s\n", command->example);
}

/* Names match in full only, so that a new option never changes what a script means. */
static bool matches(const Option *option, const char *word, const char **attached) {
    size_t length = strlen(option->name);
    if (string_starts_with(word, option->name) && (!word[length] || word[length] == '=')) {
        *attached = word[length] ? word + length + 1 : NULL;
        return true;
    }
    *attached = word[2] ? word + 2 : NULL;
    return option->letter && word[1] == option->letter;
}

static bool takes_next_word(const Option *option, const char *next) {
    return option->value_name && string_ends_with(option->value_name, "...") && next &&
           *next != '-';
}

/* Moves `*arguments` on past the option's values. */
static bool parse_option(Arena *arena, const Command *command, char *const **arguments,
                         char *settings, Error *err) {
    const char *word = **arguments, *value;
    for (const OptionGroup *group = command->groups; group < command->groups + MAX_OPTION_GROUPS;
         group++) {
        for (const Option *option = group->options; option && option->name; option++) {
            if (!matches(option, word, &value))
                continue;
            if (value && !option->value_name)
                return FAIL(err, "%s takes no value", option->name);
            if (!value && option_needs_value(option) && !(value = *++*arguments))
                return FAIL(err, "%s needs a value: %s %s", option->name, option->name,
                            option->value_name);
            void *field = settings + group->offset + option->offset;
            bool ok = option->parse(arena, option, value, field, err);
            while (ok && takes_next_word(option, (*arguments)[1]))
                ok = option->parse(arena, option, *++*arguments, field, err);
            return ok;
        }
    }
    return FAIL(err, "%s has no option %s; see lanesmith %s --help", command->name, word,
                command->name);
}

static bool parse_arguments(Arena *arena, const Command *command, char *const *arguments,
                            void *settings, StringList *operands, Error *err) {
    for (bool options_ended = false; *arguments; arguments++) {
        const char *word = *arguments;
        if (!options_ended && string_equal(word, "--"))
            options_ended = true;
        else if (options_ended || *word != '-' || !word[1])
            LIST_PUSH(arena, operands, word);
        else if (!parse_option(arena, command, &arguments, settings, err))
            return false;
    }
    if (operands->count < command->least_operands)
        return FAIL(err, "%s needs %s, as in: %s", command->name, command->operands,
                    command->example);
    if (operands->count > command->most_operands)
        return FAIL(err, "%s did not expect '%s'; see lanesmith %s --help", command->name,
                    operands->items[command->most_operands], command->name);
    return true;
}

ExitStatus command_run(const Command *command, char *const *arguments, Error *err) {
    for (char *const *word = arguments; *word && !string_equal(*word, "--"); word++) {
        if (string_equal(*word, "--help") || string_equal(*word, "-h")) {
            print_help(command);
            return STATUS_DONE;
        }
    }
    Arena arena = {0};
    StringList operands = {0};
    void *settings = arena_alloc(&arena, 1, command->settings_size);
    ExitStatus status = STATUS_ERROR;
    if (parse_arguments(&arena, command, arguments, settings, &operands, err))
        status = command->run(&arena, settings, &operands, err);
    else if (command->status_for_bad_usage)
        status = command->status_for_bad_usage(arguments);
    arena_free(&arena);
    return status;
}
