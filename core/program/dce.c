#include "core/program/dce.h"

#include "core/program/graph.h"

enum { HARMLESS = EFFECT_READS_MEMORY | EFFECT_READS_CARRY | EFFECT_WRITES_CARRY | EFFECT_PHI };

typedef struct Marks {
    const Graph *graph;
    bool *live;
    IndexList open;
} Marks;

static void mark(Marks *marks, uint32_t node) {
    if (!marks->live[node])
        LIST_PUSH(marks->graph->arena, &marks->open, node);
    marks->live[node] = true;
}

static void mark_all(Marks *marks, IndexList nodes) {
    LIST_EACH(node, &nodes) {
        mark(marks, *node);
    }
}

static bool *find_live_nodes(const Graph *graph) {
    Marks marks = {graph, ARENA_ARRAY(graph->arena, bool, graph->node_count)};
    for (uint32_t i = 0; i < graph->node_count; i++)
        if ((graph->nodes[i].effects & ~(Effects)HARMLESS) || !graph->nodes[i].instr->result_count)
            mark(&marks, i);
    LIST_EACH(result, &graph_function(graph)->results) {
        if (result->value.kind == OPERAND_VARIABLE)
            mark_all(&marks, graph->writers[result->value.index]);
    }
    while (marks.open.count) {
        uint32_t node = marks.open.items[--marks.open.count];
        LIST_EACH(source, &graph->nodes[node].sources) {
            if ((*source)->kind == OPERAND_VARIABLE)
                mark_all(&marks, graph_reaching(graph, node, (*source)->index));
        }
        if (graph->nodes[node].effects & EFFECT_READS_CARRY)
            mark_all(&marks, graph_reaching(graph, node, graph->carry));
    }
    return marks.live;
}

static void drop_dead_instrs(Module *module, uint32_t function) {
    Arena scratch = {0};
    Graph graph = graph_build(&scratch, module, function);
    const bool *live = find_live_nodes(&graph);
    LIST_EACH(block, &graph_function(&graph)->blocks) {
        uint32_t kept = 0;
        LIST_EACH(instr, &block->instrs) {
            if (*live++)
                block->instrs.items[kept++] = *instr;
        }
        block->instrs.count = kept;
    }
    arena_free(&scratch);
}

void module_repair(Module *module) {
    for (uint32_t i = 0; i < module->functions.count; i++) {
        function_repair_blocks(module, i);
        if (module_editor(module)->repair_calls)
            module_editor(module)->repair_calls(module, i);
    }
}

void kernel_dce(Kernel *kernel) {
    Module *module = kernel->module;
    module_repair(module);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        do
            drop_dead_instrs(module, i);
        while (function_straighten(module, i));
    }
    Error ignored;
    uint32_t entry = module_find_kernel(module, kernel->launches.items[0].kernel, &ignored);
    if (entry != NO_INDEX)
        kernel_drop_unused(kernel, entry);
}
