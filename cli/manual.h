/* manual.h: the man page and bash's completion, both written from the commands' own tables.
 * `commands` ends in NULL. */
#ifndef LANESMITH_CLI_MANUAL_H
#define LANESMITH_CLI_MANUAL_H
#include "cli/command.h"

void print_man_page(const Command *const *commands);
void print_bash_completion(const Command *const *commands);

#endif
