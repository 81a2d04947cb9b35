/* Making patterns match more; pattern.h declares it. */
#include <string.h>

#include "core/program/pattern.h"

Pattern pattern_with_any_constants(const Pattern *pattern) {
    Pattern general = *pattern;
    for (PatternNode *node = general.nodes; node < general.nodes + general.node_count; node++)
        for (PatternLink *link = node->links; link < node->links + node->link_count; link++)
            if (link->kind == LINK_CONSTANT)
                *link = (PatternLink){LINK_ANY_CONSTANT, link->source};
    return general;
}

/* Their opcode, or the dotted prefix that they share; 0 if there is neither. */
static size_t append_shared_opcode(const char *a, const char *b, Text *out) {
    size_t length = strcspn(a, " "), shared = 0;
    if (length == strcspn(b, " ") && strncmp(a, b, length) == 0) {
        text_append_bytes(out, a, length);
        return length;
    }
    for (size_t i = 0; i < length && a[i] == b[i]; i++)
        shared = a[i] == '.' ? i + 1 : shared;
    /* Every intrinsic has that much. */
    if (shared <= strlen("llvm."))
        return 0;
    text_printf(out, "%.*s*", (int)shared, a);
    return length;
}

static const char *merge_operations(Arena *arena, const char *a, const char *b) {
    Text both = {0};
    size_t opcode = append_shared_opcode(a, b, &both);
    for (const char *word = a + opcode; opcode && *word;) {
        word += strspn(word, " ");
        size_t length = strcspn(word, " ");
        if (length && operation_has_word(b, word, length))
            text_printf(&both, " %.*s", (int)length, word);
        word += length;
    }
    return opcode ? text_finish(&both, arena).data : NULL;
}

static bool is_constant(const PatternLink *link) {
    return link->kind == LINK_CONSTANT || link->kind == LINK_ANY_CONSTANT;
}

static bool links_equal(const PatternLink *a, const PatternLink *b) {
    return a->kind == b->kind && a->source == b->source && a->target == b->target &&
           a->bits == b->bits;
}

static uint32_t count_node_links(const PatternNode *node) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->link_count; i++)
        count += node->links[i].kind == LINK_NODE;
    return count;
}

/* A link that only one has is dropped, unless it leads to a node or is the last. */
static bool merge_nodes(Arena *arena, const PatternNode *a, const PatternNode *b,
                        PatternNode *both) {
    *both = (PatternNode){merge_operations(arena, a->operation, b->operation)};
    for (const PatternLink *own = a->links; own < a->links + a->link_count; own++) {
        const PatternLink *other = b->links;
        while (other < b->links + b->link_count && other->source != own->source)
            other++;
        if (other == b->links + b->link_count)
            continue;
        if (links_equal(own, other))
            both->links[both->link_count++] = *own;
        else if (is_constant(own) && is_constant(other))
            both->links[both->link_count++] = (PatternLink){LINK_ANY_CONSTANT, own->source};
    }
    return both->operation && count_node_links(both) == count_node_links(a) &&
           count_node_links(both) == count_node_links(b) &&
           (both->link_count || a->link_count + b->link_count == 0);
}

bool pattern_merge(Arena *arena, const Pattern *a, const Pattern *b, Pattern *both) {
    bool is_alike = a->node_count == b->node_count;
    *both = (Pattern){.node_count = a->node_count};
    for (uint32_t i = 0; is_alike && i < a->node_count; i++)
        is_alike = merge_nodes(arena, &a->nodes[i], &b->nodes[i], &both->nodes[i]);
    return is_alike;
}

bool pattern_equal(const Pattern *a, const Pattern *b) {
    bool is_equal = a->node_count == b->node_count;
    for (uint32_t i = 0; is_equal && i < a->node_count; i++) {
        const PatternNode *own = &a->nodes[i], *other = &b->nodes[i];
        is_equal =
            string_equal(own->operation, other->operation) && own->link_count == other->link_count;
        for (uint32_t link = 0; is_equal && link < own->link_count; link++)
            is_equal = links_equal(&own->links[link], &other->links[link]);
    }
    return is_equal;
}
