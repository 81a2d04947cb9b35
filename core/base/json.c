#include "core/base/json.h"

#include <inttypes.h>

#include "core/base/text.h"

json_t *json_text(const char *text) {
    json_t *value = text ? json_string(text) : json_null();
    if (value || !text)
        return value;
    Text ascii = {0};
    for (const char *c = text; *c; c++)
        text_append_bytes(&ascii, (unsigned char)*c < 0x80 ? c : "?", 1);
    value = json_string(text_string(&ascii));
    text_free(&ascii);
    return value;
}

json_t *json_hash(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

void json_print_line(json_t *value, FILE *stream) {
    json_dumpf(value, stream, JSON_REAL_PRECISION(10));
    fputc('\n', stream);
    fflush(stream);
    json_decref(value);
}
