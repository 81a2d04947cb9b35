#include <stdio.h>

#include "cli/manual.h"
#include "core/base/terminal.h"
#include "core/base/version.h"
#include "runners/hardware/executor/executor.h"

extern const Command doctor_command;
extern const Command gen_command;
extern const Command run_command;
extern const Command check_command;
extern const Command fuzz_command;
extern const Command triage_command;
extern const Command reduce_command;
extern const Command status_command;
extern const Command localize_command;
extern const Command report_command;
extern const Command merge_command;
extern const Command audit_command;
extern const Command record_command;
extern const Command replay_command;

static const Command *const commands[] = {
    &doctor_command, &gen_command,    &run_command,    &check_command,    &fuzz_command,
    &triage_command, &reduce_command, &status_command, &localize_command, &report_command,
    &merge_command,  &audit_command,  &record_command, &replay_command,   NULL,
};

static void print_usage(FILE *stream) {
    fputs("lanesmith finds miscompiles in nvcc, ptxas, clang and LLVM.\n\nUsage: lanesmith COMMAND "
          "[OPTION]...\n\n",
          stream);
    for (size_t i = 0; commands[i]; i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nlanesmith COMMAND --help has the options and an example.\n"
          "lanesmith help --man prints a man page, and help --bash completion for bash.\n",
          stream);
}

static ExitStatus dispatch(char **arguments, Error *err);

static ExitStatus help_on(char *topic, Error *err) {
    if (string_equal(topic, "--man"))
        print_man_page(commands);
    else if (string_equal(topic, "--bash"))
        print_bash_completion(commands);
    else
        return dispatch((char *[]){topic, (char[]){"--help"}, NULL}, err);
    return STATUS_DONE;
}

static ExitStatus dispatch(char **arguments, Error *err) {
    const char *name = arguments[0];
    if (string_equal(name, "help") && arguments[1])
        return help_on(arguments[1], err);
    if (string_equal(name, "--help") || string_equal(name, "-h") || string_equal(name, "help")) {
        print_usage(stdout);
        return STATUS_DONE;
    }
    if (string_equal(name, "--version")) {
        puts("lanesmith " LANESMITH_VERSION);
        return STATUS_DONE;
    }
    for (size_t i = 0; commands[i]; i++)
        if (string_equal(name, commands[i]->name))
            return command_run(commands[i], arguments + 1, err);
    error_set(err, "there is no command '%s'; see lanesmith --help", name);
    return STATUS_ERROR;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_ERROR;
    }
    if (string_equal(argv[1], "worker"))
        return executor_main(argc - 1, argv + 1);
    Error err = {""};
    ExitStatus status = terminal_escape_streams(&err) ? dispatch(argv + 1, &err) : STATUS_ERROR;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_set_errno(&err, "cannot write the results");
        status = STATUS_ERROR;
    }
    if ((status == STATUS_ERROR || status == STATUS_BISECT_SKIP) && err.message[0])
        fprintf(stderr, "lanesmith: %s\n", err.message);
    return (int)status;
}
