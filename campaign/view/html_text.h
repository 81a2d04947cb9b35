/* html_text.h: text as HTML. */
#ifndef LANESMITH_CAMPAIGN_VIEW_HTML_TEXT_H
#define LANESMITH_CAMPAIGN_VIEW_HTML_TEXT_H
#include "core/base/text.h"

/* Appends it so that it stays text, in an element or a quoted attribute. NULL is empty. */
void html_text(Text *out, const char *text);

#endif
