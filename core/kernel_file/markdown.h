/* markdown.h: the code blocks of a pasted issue, and the prose between them. */
#ifndef LANESMITH_CORE_KERNEL_FILE_MARKDOWN_H
#define LANESMITH_CORE_KERNEL_FILE_MARKDOWN_H
#include "core/base/list.h"
#include "core/base/text.h"

typedef struct TextBlock {
    const char *text; /* whole lines, without the marks of a quotation */
    uint32_t line;    /* the first one's number */
    bool is_code;     /* fenced or indented */
    const char *tag;  /* the word after the fence; "" if there is none */
} TextBlock;

typedef LIST(TextBlock) TextBlockList;

/* Whether a fence starts a line. */
bool markdown_has_fence(const char *text);
/* Every line but the fences is in one block. */
TextBlockList markdown_blocks(Arena *arena, const char *text);

#endif
