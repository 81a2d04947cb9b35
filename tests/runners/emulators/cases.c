#include "tests/runners/emulators/cases.h"

#include <string.h>

#include "tests/support/test.h"

StringList case_split(const char *text, const char *separator) {
    StringList parts = {0};
    for (const char *end = text; end; text = end ? end + strlen(separator) : text) {
        end = strstr(text, separator);
        size_t length = end ? (size_t)(end - text) : strlen(text);
        LIST_PUSH(test_arena(), &parts, arena_substring(test_arena(), text, length));
    }
    return parts;
}

RunStatus case_expected_status(const char *expected) {
    return string_starts_with(expected, "fault ")         ? RUN_FAULT
           : string_starts_with(expected, "hang ")        ? RUN_HANG
           : string_starts_with(expected, "unsupported ") ? RUN_UNSUPPORTED
                                                          : RUN_OK;
}

static bool has_use(const InstructionUses *uses, unsigned number, UseKind kind) {
    for (const RegisterUse *use = uses->items; use < uses->items + uses->count; use++)
        if (use->kind == kind && number - use->first < use->count)
            return true;
    return false;
}

bool uses_write(const InstructionUses *uses, unsigned number) {
    return has_use(uses, number, USE_WRITE) || has_use(uses, number, USE_PARTIAL_WRITE);
}

bool uses_depend_on(const InstructionUses *uses, unsigned number) {
    return has_use(uses, number, USE_READ) || has_use(uses, number, USE_ADDRESS) ||
           has_use(uses, number, USE_PARTIAL_WRITE);
}
