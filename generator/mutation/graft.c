/* The edits of site.h that graft: they copy a tree of instructions from another function, the
 * donor, into the one that is edited, the host. */
#include "generator/mutation/site.h"

enum { MOST_NODES = 10, ROOT_DRAWS = 24 };

/* A variable of the donor's, and what stands for it in the host. */
typedef struct Mapping {
    uint32_t variable, writer; /* the writer is NO_INDEX for a leaf */
    Operand stand_in;
} Mapping;

typedef struct Graft {
    const Site *site;
    Cursor at;
    IndexList preferred; /* host variables for the leaves, so that what fed the site stays live */
    LIST(Mapping) mappings;
    LIST(Instr) instrs;
    uint32_t nodes;
} Graft;

static bool can_copy(const Graph *donor, uint32_t node) {
    return node != NO_INDEX && node_is_arithmetic(donor, node, 0) &&
           !instr_is_guarded(donor->nodes[node].instr);
}

static const Operand *find_mapping(const Graft *graft, uint32_t variable, uint32_t writer) {
    LIST_EACH(mapping, &graft->mappings) {
        if (mapping->variable == variable && mapping->writer == writer)
            return &mapping->stand_in;
    }
    return NULL;
}

static void rename_variable(Operand *operand, Operand stand_in) {
    operand->index = stand_in.index;
    operand->type = stand_in.type;
}

static Operand draw_leaf(Graft *graft, const Type *type) {
    const Site *site = graft->site;
    for (uint32_t i = 0; i < graft->preferred.count; i++) {
        uint32_t variable = graft->preferred.items[i];
        if (!site_variable_fits(site, variable, type))
            continue;
        LIST_REMOVE(&graft->preferred, i);
        return operand_variable(variable, graph_variable_type(site->graph, variable));
    }
    return site_draw_variable(site, type);
}

static bool copy_node(Graft *graft, uint32_t node);

/* A source whose type the host lacks brings its own writer along. */
static bool map_source(Graft *graft, uint32_t node, Operand *source) {
    const Site *site = graft->site;
    uint32_t variable = source->index, writer = graph_only_writer(site->donor, node, variable);
    const Operand *mapped = find_mapping(graft, variable, writer);
    mapped = mapped ? mapped : find_mapping(graft, variable, NO_INDEX);
    if (!mapped) {
        bool can_follow = can_copy(site->donor, writer) && graft->nodes < MOST_NODES;
        bool follows = can_follow && graft->nodes * 2 < MOST_NODES &&
                       random_percent(site->random, gen_policy.mutation.graft_follows);
        Operand leaf =
            follows ? (Operand){0} : draw_leaf(graft, graph_variable_type(site->donor, variable));
        if (leaf.kind != OPERAND_NONE)
            LIST_PUSH(site->graph->arena, &graft->mappings, (Mapping){variable, NO_INDEX, leaf});
        else if (!can_follow || !copy_node(graft, writer))
            return false;
        mapped = find_mapping(graft, variable, leaf.kind == OPERAND_NONE ? writer : NO_INDEX);
    }
    rename_variable(source, *mapped);
    return true;
}

static bool copy_node(Graft *graft, uint32_t node) {
    const Graph *donor = graft->site->donor;
    Arena *scratch = graft->site->graph->arena;
    Module *module = graft->at.module;
    Instr instr = instr_copy(module->arena, donor->nodes[node].instr);
    OperandRefs sources = instr_sources(scratch, &instr), results = instr_results(scratch, &instr);
    graft->nodes++;
    LIST_EACH(source, &sources) {
        if ((*source)->kind == OPERAND_VARIABLE && !map_source(graft, node, *source))
            return false;
    }
    LIST_EACH(result, &results) {
        const Type *type = graph_variable_type(donor, (*result)->index);
        const Type *plain = module_editor(module)->number_type(type);
        Operand fresh = cursor_new_variable(&graft->at, plain ? plain : type);
        LIST_PUSH(scratch, &graft->mappings, (Mapping){(*result)->index, node, fresh});
        rename_variable(*result, fresh);
    }
    LIST_PUSH(scratch, &graft->instrs, instr);
    return true;
}

static bool has_one_result(const Instr *instr) {
    return instr->result_count == 1 && instr->operands[0].kind == OPERAND_VARIABLE;
}

/* The root is the last of the graft's instructions. `yields` is its result's number type. */
static bool copy_tree(Graft *graft, const Type *yields) {
    const Graph *donor = graft->site->donor;
    const Editor *editor = module_editor(donor->module);
    for (uint32_t draw = 0; yields && donor->node_count && draw < ROOT_DRAWS; draw++) {
        uint32_t root = random_below(graft->site->random, donor->node_count);
        const Instr *instr = donor->nodes[root].instr;
        if (has_one_result(instr) && can_copy(donor, root) && !editor->is_copy(instr) &&
            editor->number_type(graph_variable_type(donor, instr->operands[0].index)) == yields)
            return copy_node(graft, root);
    }
    return false;
}

static void prefer(Graft *graft, const Operand *operand) {
    if (operand->kind == OPERAND_VARIABLE)
        LIST_PUSH(graft->site->graph->arena, &graft->preferred, operand->index);
}

static Operand *root_result(const Graft *graft) {
    return graft->instrs.items[graft->instrs.count - 1].operands;
}

static void insert_graft(Graft *graft) {
    LIST_EACH(instr, &graft->instrs) {
        cursor_insert(&graft->at, *instr);
    }
}

bool edit_graft_over(const Site *site) {
    const GraphNode *node = &site->graph->nodes[site->node];
    if (node->effects || !has_one_result(node->instr) || instr_is_guarded(node->instr))
        return false;
    Graft graft = {site, graph_cursor(site->graph, site->node)};
    LIST_EACH(source, &node->sources) {
        prefer(&graft, *source);
    }
    uint32_t result = node->instr->operands[0].index;
    const Type *type = graph_variable_type(site->graph, result);
    if (module_editor(graft.at.module)->number_type(type) != type || !copy_tree(&graft, type))
        return false;
    root_result(&graft)->index = result;
    cursor_remove(&graft.at);
    insert_graft(&graft);
    return true;
}

bool edit_graft_before(const Site *site) {
    uint32_t operand = site_draw_source(site);
    if (operand == NO_INDEX)
        return false;
    Graft graft = {site, graph_cursor(site->graph, site->node)};
    prefer(&graft, &site_instr(site)->operands[operand]);
    if (!copy_tree(&graft, site_source_type(site, operand)))
        return false;
    site_set_source(site, operand, *root_result(&graft));
    insert_graft(&graft);
    return true;
}
