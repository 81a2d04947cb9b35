#include "campaign/view/html_text.h"

void html_text(Text *out, const char *text) {
    static const char *const entities[128] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
    for (const unsigned char *c = (const unsigned char *)(text ? text : ""); *c; c++) {
        if (*c < COUNT_OF(entities) && entities[*c])
            text_append(out, entities[*c]);
        else
            text_append_bytes(out, c, 1);
    }
}
