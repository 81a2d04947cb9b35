#include <stdio.h>

#include "cli/manual.h"
#include "core/base/version.h"

static const char opening[] =
    ".TH LANESMITH 1 \"\" \"lanesmith " LANESMITH_VERSION "\"\n"
    ".ad l\n"
    ".nh\n"
    ".SH NAME\n"
    "lanesmith \\- find miscompiles in nvcc, ptxas, clang and LLVM\n"
    ".SH SYNOPSIS\n"
    ".B lanesmith\n"
    ".I COMMAND\n"
    ".RI [ OPTION ]...\n"
    ".SH DESCRIPTION\n"
    "lanesmith compiles CUDA, HIP, PTX and LLVM IR kernels, runs them on a GPU, on this CPU or in\n"
    "an emulator, and compares the results with a reference that knows undefined behaviour.\n"
    "The kernels are its own, or yours. It reduces each divergence and looks for its cause.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    "0: done. 1: check saw a compiler's fault. 2: bad usage, bad input or a missing tool.\n"
    "3: undecided.\n"
    ".SH FILES\n"
    "Under the prefix that holds bin/lanesmith:\n"
    ".TP\n"
    ".I share/lanesmith/crashes\n"
    "Known compiler bugs, a kernel for each.\n"
    ".TP\n"
    ".I share/lanesmith/corpus\n"
    "Small correct kernels.\n"
    ".TP\n"
    ".I share/lanesmith/scripts\n"
    "setup, which installs the compilers, and campaign.sbatch, for Slurm.\n"
    ".TP\n"
    ".I share/doc/lanesmith\n"
    "The manual: kernel files, launches, targets, verdicts and JSON.\n";

/* As plain text: roff would take some characters for requests, and typeset others. */
static void print_text(const char *text) {
    static const char *const escapes[UINT8_MAX + 1] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq",      ['`'] = "\\(ga",
        ['^'] = "\\(ha", ['~'] = "\\(ti", ['\n'] = "\n.br\n\\&",
    };
    fputs("\\&", stdout);
    for (const char *c = text; *c; c++) {
        if (escapes[(uint8_t)*c])
            fputs(escapes[(uint8_t)*c], stdout);
        else
            putchar(*c);
    }
}

static void print_in_font(char font, const char *text) {
    printf("\\f%c", font);
    print_text(text);
    fputs("\\fR", stdout);
}

static void print_option(const Option *option) {
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_in_font('B', option->name);
    if (option->value_name) {
        fputs(option_needs_value(option) ? " " : "", stdout);
        print_in_font('I', option->value_name);
    }
    putchar('\n');
    print_text(option->help);
    putchar('\n');
}

static void print_command(const Command *command) {
    printf(".SS lanesmith %s [OPTION]... ", command->name);
    print_text(command->operands);
    putchar('\n');
    print_text(command->summary);
    putchar('\n');
    const Option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++)
        print_option(option);
    if (command->notes) {
        puts(".PP");
        print_text(command->notes);
        putchar('\n');
    }
    puts(".PP\nExample:\n.RS");
    print_in_font('B', command->example);
    puts("\n.RE");
}

void print_man_page(const Command *const *commands) {
    fputs(opening, stdout);
    for (; *commands; commands++)
        print_command(*commands);
    fputs(closing, stdout);
}
