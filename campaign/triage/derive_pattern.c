#include "campaign/triage/derive_pattern.h"

static uint32_t index_in(uint32_t *items, uint32_t *count, uint32_t limit, uint32_t wanted) {
    for (uint32_t i = 0; i < *count; i++)
        if (items[i] == wanted)
            return i;
    if (*count == limit)
        return NO_INDEX;
    items[*count] = wanted;
    return (*count)++;
}

/* Follows the essential links back from the root. */
static Pattern pattern_from(const Essentials *essentials, uint32_t root) {
    const Graph *graph = essentials->graph;
    Pattern pattern = {.node_count = 1};
    uint32_t nodes[PATTERN_MAX_NODES] = {root}, values[PATTERN_MAX_VALUES], value_count = 0;
    for (uint32_t i = 0; i < pattern.node_count; i++) {
        PatternNode *node = &pattern.nodes[i];
        node->operation = essentials->operations[nodes[i]];
        for (uint32_t source = 0;
             source < ESSENTIAL_MOST_SOURCES && node->link_count < PATTERN_MAX_LINKS; source++) {
            Origin origin = graph_origin(graph, nodes[i], source);
            if (!source_is_essential(essentials, nodes[i], source, &origin))
                continue;
            PatternLink link = {LINK_CONSTANT, source, .bits = origin.bits};
            if (origin.nodes.count && !is_data_movement(graph, origin.nodes.items[0]))
                link = (PatternLink){
                    LINK_NODE, source,
                    index_in(nodes, &pattern.node_count, PATTERN_MAX_NODES, origin.nodes.items[0])};
            else if (!origin.is_constant)
                link = (PatternLink){
                    LINK_VALUE, source,
                    index_in(values, &value_count, PATTERN_MAX_VALUES, origin.variable)};
            if (link.target != NO_INDEX)
                node->links[node->link_count++] = link;
        }
    }
    return pattern;
}

static uint32_t pattern_weight(const Pattern *pattern) {
    uint32_t weight = 0;
    for (uint32_t i = 0; i < pattern->node_count; i++)
        weight += PATTERN_MAX_LINKS + pattern->nodes[i].link_count;
    return weight;
}

static bool from_hiding(const Essentials *essentials, Pattern *pattern) {
    for (uint32_t node = 0; node < essentials->graph->node_count; node++) {
        if (!essentials->nodes[node].sources || is_data_movement(essentials->graph, node))
            continue;
        Pattern own = pattern_from(essentials, node);
        if (pattern_weight(&own) >= pattern_weight(pattern))
            *pattern = own;
    }
    return pattern->node_count > 0;
}

static bool from_replacing(const Essentials *essentials, Pattern *pattern) {
    uint32_t wrong = essentials_first_wrong(essentials);
    if (wrong != NO_INDEX)
        *pattern = (Pattern){{{essentials->operations[wrong]}}, 1};
    return wrong != NO_INDEX;
}

/* With nothing else to blame, the bug may be in how a loaded value is stored. */
static bool from_data_movement(const Essentials *essentials, Pattern *pattern) {
    const char *const *operations = essentials->operations;
    for (uint32_t node = 0; node < essentials->graph->node_count; node++) {
        for (uint32_t source = 0; source < ESSENTIAL_MOST_SOURCES; source++) {
            uint32_t load = load_behind_store(essentials->graph, node, source);
            if (load == NO_INDEX || !(essentials->nodes[node].sources >> source & 1))
                continue;
            *pattern =
                (Pattern){{{operations[node], {{LINK_NODE, source, 1}}, 1}, {operations[load]}}, 2};
            return true;
        }
    }
    return false;
}

bool derive_pattern(const StudiedKernel *studied, Pattern *pattern) {
    static bool (*const ways[])(const Essentials *, Pattern *) = {from_hiding, from_replacing,
                                                                  from_data_movement};
    *pattern = (Pattern){0};
    bool is_found = pattern_find(pattern, &studied->indexed.match_index).count > 0;
    for (size_t way = 0; !is_found && way < COUNT_OF(ways); way++)
        for (uint32_t i = 0; i < studied->indexed.kernel.module->functions.count; i++)
            is_found |= ways[way](&studied->essentials[i], pattern);
    return is_found;
}
