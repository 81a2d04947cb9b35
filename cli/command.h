/* command.h: a command is a table of options and one function.
 * Options write into the command's own settings struct, by offset. */
#ifndef LANESMITH_CLI_COMMAND_H
#define LANESMITH_CLI_COMMAND_H
#include "core/base/error.h"
#include "core/base/list.h"
#include "core/base/text.h"

typedef enum ExitStatus {
    STATUS_DONE = 0,
    STATUS_BUG = 1,
    STATUS_ERROR = 2, /* bad usage, bad input or a missing tool; `err` says which */
    STATUS_UNDECIDED = 3,
    STATUS_BISECT_SKIP = 125,
} ExitStatus;

typedef struct Option Option;
/* `value` is NULL for an option that takes none. */
typedef bool OptionParser(Arena *arena, const Option *option, const char *value, void *field,
                          Error *err);

struct Option {
    const char *name;       /* "--target"; NULL ends a table */
    char letter;            /* or 0 */
    const char *value_name; /* NULL if it takes none; "[=x]" if optional; "X..." for several */
    OptionParser *parse;
    size_t offset;
    const char *help;
};

/* A table whose offsets count from `offset` in the settings. */
typedef struct OptionGroup {
    const Option *options;
    size_t offset;
} OptionGroup;

enum { MAX_OPTION_GROUPS = 4 };

typedef struct Command {
    const char *name;
    const char *operands; /* as in the usage line: "FILE..." */
    uint32_t least_operands, most_operands;
    const char *summary;
    const char *notes; /* more for --help, or NULL */
    const char *example;
    OptionGroup groups[MAX_OPTION_GROUPS];
    size_t settings_size; /* they start zeroed */
    /* With STATUS_ERROR, the message in `err` is printed, unless it is empty. */
    ExitStatus (*run)(Arena *arena, void *settings, const StringList *operands, Error *err);
    ExitStatus (*status_for_bad_usage)(char *const *arguments); /* NULL for STATUS_ERROR */
} Command;

/* `arguments` follow the command's name, and end with NULL. */
ExitStatus command_run(const Command *command, char *const *arguments, Error *err);

/* Its options in the order of --help; NULL past the last. */
const Option *command_option(const Command *command, size_t index);
bool option_needs_value(const Option *option);

OptionParser option_flag;    /* bool */
OptionParser option_string;  /* const char * */
OptionParser option_strings; /* StringList: may be repeated */
OptionParser option_number;  /* OptionalNumber */
OptionParser option_count;   /* uint32_t, at least 1 */
OptionParser option_seconds; /* double, from "90", "90s", "2m", "1h30m" or "1d" */

typedef struct OptionalNumber {
    uint64_t value;
    bool given;
} OptionalNumber;

#endif
