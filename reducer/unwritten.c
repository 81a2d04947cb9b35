#include "reducer/unwritten.h"

#include "core/program/graph.h"

/* By variable: whether something that the graph does not count as a writer may write it. */
static const bool *find_hidden_writes(const Graph *graph) {
    bool *written = ARENA_ARRAY(graph->arena, bool, graph->carry);
    LIST_EACH(param, &graph_function(graph)->params) {
        if (param->value.kind == OPERAND_VARIABLE)
            written[param->value.index] = true;
    }
    for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        LIST_EACH(source, &node->sources) {
            if ((node->effects & EFFECT_UNKNOWN) && (*source)->kind == OPERAND_VARIABLE)
                written[(*source)->index] = true;
        }
    }
    return written;
}

static uint32_t count_in_function(const Graph *graph) {
    const bool *written = find_hidden_writes(graph);
    uint32_t count = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        LIST_EACH(source, &graph->nodes[node].sources) {
            count += (*source)->kind == OPERAND_VARIABLE && !written[(*source)->index] &&
                     !graph_reaching(graph, node, (*source)->index).count;
        }
    }
    return count;
}

uint32_t count_unwritten_reads(Module *module) {
    Arena scratch = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Graph graph = graph_build(&scratch, module, i);
        count += count_in_function(&graph);
    }
    arena_free(&scratch);
    return count;
}
