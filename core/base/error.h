/* error.h: why something failed, in words for the user.
 * A function that can fail returns false or NULL and fills the caller's Error.
 * Nothing below cli/ prints an error or exits on one. */
#ifndef LANESMITH_BASE_ERROR_H
#define LANESMITH_BASE_ERROR_H
#include <stdbool.h>

#include "core/base/attributes.h"

typedef struct Error {
    char message[2048];
} Error;

PRINTF_LIKE(2, 3) void error_set(Error *err, const char *format, ...);
/* Appends ": " and the operating system's message for errno. */
PRINTF_LIKE(2, 3) void error_set_errno(Error *err, const char *format, ...);
/* Puts context in front of the message that `err` already holds. */
PRINTF_LIKE(2, 3) void error_prefix(Error *err, const char *format, ...);
/* "path:line:column: cause", then the source line with a caret under `at`. */
PRINTF_LIKE(5, 6)
void error_set_at(Error *err, const char *path, const char *text, const char *at,
                  const char *format, ...);

/* For `return FAIL(err, ...)`. Macros, so that the analyser sees the false. */
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_ERRNO(...) (error_set_errno(__VA_ARGS__), false)
#define FAIL_AT(...) (error_set_at(__VA_ARGS__), false)

#endif
