#include "core/base/terminal.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct Filter {
    FILE *raw;
    /* stdio's buffer can end inside a character. Its start waits here for the rest. */
    char held[UTF8_MAX_BYTES];
    size_t held_size;
} Filter;

static Filter output, errors;

static bool write_raw(FILE *raw, const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, raw) == size && fflush(raw) == 0;
}

static ssize_t write_escaped(void *cookie, const char *bytes, size_t size) {
    Filter *filter = cookie;
    Text given = {0}, visible = {0};
    text_append_bytes(&given, filter->held, filter->held_size);
    text_append_bytes(&given, bytes, size);
    size_t whole = text_append_visible_start(&visible, (Bytes){given.data, given.size});
    filter->held_size = given.size - whole;
    assert(filter->held_size < sizeof filter->held);
    memcpy(filter->held, given.data + whole, filter->held_size);
    bool ok = write_raw(filter->raw, text_string(&visible), visible.size);
    text_free(&given);
    text_free(&visible);
    return ok ? (ssize_t)size : 0;
}

static bool install(Filter *filter, FILE **stream, int buffering, Error *err) {
    FILE *escaped = fopencookie(filter, "w", (cookie_io_functions_t){.write = write_escaped});
    if (!escaped)
        return FAIL_ERRNO(err, "cannot open the standard streams");
    setvbuf(escaped, NULL, buffering, 0);
    filter->raw = *stream;
    *stream = escaped;
    return true;
}

bool terminal_escape_streams(Error *err) {
    return install(&errors, &stderr, _IONBF, err) &&
           install(&output, &stdout, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, err);
}

bool terminal_print_file(Bytes contents, Error *err) {
    FILE *stream = output.raw && !isatty(STDOUT_FILENO) ? output.raw : stdout;
    return (fflush(stdout) == 0 && write_raw(stream, contents.data, contents.size)) ||
           FAIL_ERRNO(err, "cannot write the results");
}

void terminal_erase_lines(unsigned above) {
    if (above)
        dprintf(STDERR_FILENO, "\033[%uF\033[J", above);
    else
        dprintf(STDERR_FILENO, "\r\033[K");
}
