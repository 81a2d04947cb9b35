#include "core/ir/reader/debug_info.h"

#include <string.h>

#include "core/ir/reader/bitcode.h"
#include "core/ir/tokens.h"

/* What LLVM 19 refuses. A word that came with 20 or 21 is listed under 22. */
static const struct {
    uint32_t since;
    const char *word;
    const char *node; /* NULL for any */
} newer_words[] = {
    {24, "!DIProperty"},
    {23, "dialect"},
    {23, "file", "!DIBasicType"},
    {23, "line", "!DIBasicType"},
    {23, "scope", "!DIBasicType"},
    {22, "#dbg_declare_value"},
    {22, "!DIFixedPointType"},
    {22, "!DISubrangeType"},
    {22, "DIFlagNameIsSimplified"},
    {22, "DW_CC_LLVM_DeviceKernel"},
    {22, "atomGroup"},
    {22, "bitStride"},
    {22, "column", "!DILabel"},
    {22, "dataSize"},
    {22, "enumKind"},
    {22, "isArtificial"},
    {22, "keyInstructions"},
    {22, "num_extra_inhabitants"},
    {22, "sourceLanguageName"},
    {22, "specification"},
};

typedef struct Stripper {
    const char *text;
    char *copy;
    uint32_t since;
} Stripper;

static void blank(Stripper *stripper, const char *start, const char *end) {
    for (const char *at = start; at < end; at++)
        stripper->copy[at - stripper->text] = *at == '\n' ? '\n' : ' ';
}

static void note_word(Stripper *stripper, const char *node, const char *word) {
    for (size_t i = 0; i < COUNT_OF(newer_words); i++)
        if (*word == *newer_words[i].word && ir_is_word(word, newer_words[i].word) &&
            (!newer_words[i].node || ir_is_word(node, newer_words[i].node)))
            stripper->since = MAX_OF(stripper->since, newer_words[i].since);
}

/* The end of the word at `node`, and of the parentheses that follow it, if any do. */
static const char *read_node(Stripper *stripper, const char *node) {
    const char *at = ir_word_end(node);
    note_word(stripper, node, node);
    for (int depth = 0; *at && (depth || *at == '(');) {
        depth += (*at == '(') - (*at == ')');
        note_word(stripper, node, at);
        at = ir_token_end(at);
    }
    return at;
}

static bool is_attachment(const char *at) {
    return ir_is_word(at, "!dbg") || ir_is_word(at, "!DIAssignID") ||
           ir_is_word(at, "!heapallocsite");
}

static bool calls_debug_intrinsic(const char *at) {
    at = ir_is_word(at, "tail") ? ir_skip_blanks(ir_word_end(at)) : at;
    return string_starts_with(at, "call void @llvm.dbg.");
}

/* Returns the end of what it has read: one token, or all that it has removed. */
static const char *strip_token(Stripper *stripper, const char *at) {
    static const char empty_node[] = {'!', '{', '}'};
    const char *end = ir_token_end(at), *name = *at == ',' ? ir_skip_blanks(end) : at;
    bool is_node = string_starts_with(at, "!DI") && *end == '(';
    if (is_node || string_starts_with(at, "#dbg_"))
        end = read_node(stripper, at);
    else if (is_attachment(name) && *ir_word_end(name) != '(')
        end = read_node(stripper, ir_skip_blanks(ir_word_end(name)));
    else if (ir_is_word(at, "!llvm.dbg.cu") || calls_debug_intrinsic(at))
        end = at + strcspn(at, "\n");
    else
        return end;
    blank(stripper, at, end);
    /* Other metadata, such as a loop's, may refer to it. */
    if (is_node)
        memcpy(stripper->copy + (at - stripper->text), empty_node, sizeof empty_node);
    return end;
}

DebugInfo ir_find_debug_info(Arena *arena, Bytes text) {
    if (ir_is_bitcode(text) || !strstr(text.data, "!DI"))
        return (DebugInfo){text};
    Stripper stripper = {text.data, arena_substring(arena, text.data, text.size)};
    for (const char *at = text.data; *at;)
        at = strip_token(&stripper, at);
    return (DebugInfo){{stripper.copy, text.size}, stripper.since};
}
