/* json.h: small additions to Jansson. */
#ifndef LANESMITH_BASE_JSON_H
#define LANESMITH_BASE_JSON_H
#include <stdint.h>
#include <stdio.h>

#include <jansson.h>

/* null for NULL. Bytes that are not UTF-8, which file names and compilers' messages
 * may hold, become question marks instead of making the value vanish. */
json_t *json_text(const char *text);
/* Sixteen hexadecimal digits. */
json_t *json_hash(uint64_t hash);
/* Prints `value` on one line, and releases it. */
void json_print_line(json_t *value, FILE *stream);

#endif
