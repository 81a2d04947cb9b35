/* The edits of site.h that copy instructions from a donor. */
#include "generator/mutation/site.h"

enum { MOST_NODES = 10, ROOT_DRAWS = 24, FOLLOW_PERCENT = 70 };

/* A variable of the donor's, and what stands for it in the host. */
typedef struct Tie {
    uint32_t variable, writer; /* the writer is NO_INDEX for a leaf */
    Operand stand_in;
} Tie;

typedef struct Scion {
    const Site *site;
    Cursor at;
    IndexList preferred; /* host variables for the leaves, so that what fed the site stays live */
    LIST(Tie) ties;
    LIST(Instr) instrs;
    uint32_t nodes;
} Scion;

static bool can_copy(const Graph *donor, uint32_t node) {
    return node != NO_INDEX && node_is_arithmetic(donor, node, 0) &&
           !instr_is_guarded(donor->nodes[node].instr);
}

static const Operand *find_tie(const Scion *scion, uint32_t variable, uint32_t writer) {
    LIST_EACH(tie, &scion->ties) {
        if (tie->variable == variable && tie->writer == writer)
            return &tie->stand_in;
    }
    return NULL;
}

static void rename_variable(Operand *operand, Operand stand_in) {
    operand->index = stand_in.index;
    operand->type = stand_in.type;
}

static Operand draw_leaf(Scion *scion, const Type *type) {
    const Site *site = scion->site;
    for (uint32_t i = 0; i < scion->preferred.count; i++) {
        uint32_t variable = scion->preferred.items[i];
        if (!site_variable_fits(site, variable, type))
            continue;
        LIST_REMOVE(&scion->preferred, i);
        return operand_variable(variable, graph_variable_type(site->graph, variable));
    }
    return site_draw_variable(site, type);
}

static bool copy_node(Scion *scion, uint32_t node);

/* A source whose type the host lacks brings its own writer along. */
static bool tie_source(Scion *scion, uint32_t node, Operand *source) {
    const Site *site = scion->site;
    uint32_t variable = source->index, writer = graph_only_writer(site->donor, node, variable);
    const Operand *tied = find_tie(scion, variable, writer);
    tied = tied ? tied : find_tie(scion, variable, NO_INDEX);
    if (!tied) {
        bool can_follow = can_copy(site->donor, writer) && scion->nodes < MOST_NODES;
        bool follows = can_follow && scion->nodes * 2 < MOST_NODES &&
                       random_percent(site->random, FOLLOW_PERCENT);
        Operand leaf =
            follows ? (Operand){0} : draw_leaf(scion, graph_variable_type(site->donor, variable));
        if (leaf.kind != OPERAND_NONE)
            LIST_PUSH(site->graph->arena, &scion->ties, (Tie){variable, NO_INDEX, leaf});
        else if (!can_follow || !copy_node(scion, writer))
            return false;
        tied = find_tie(scion, variable, leaf.kind == OPERAND_NONE ? writer : NO_INDEX);
    }
    rename_variable(source, *tied);
    return true;
}

static bool copy_node(Scion *scion, uint32_t node) {
    const Graph *donor = scion->site->donor;
    Arena *scratch = scion->site->graph->arena;
    Module *module = scion->at.module;
    Instr instr = instr_copy(module->arena, donor->nodes[node].instr);
    OperandRefs sources = instr_sources(scratch, &instr), results = instr_results(scratch, &instr);
    scion->nodes++;
    LIST_EACH(source, &sources) {
        if ((*source)->kind == OPERAND_VARIABLE && !tie_source(scion, node, *source))
            return false;
    }
    LIST_EACH(result, &results) {
        const Type *type = graph_variable_type(donor, (*result)->index);
        const Type *plain = module_editor(module)->number_type(type);
        Operand fresh = cursor_new_variable(&scion->at, plain ? plain : type);
        LIST_PUSH(scratch, &scion->ties, (Tie){(*result)->index, node, fresh});
        rename_variable(*result, fresh);
    }
    LIST_PUSH(scratch, &scion->instrs, instr);
    return true;
}

static bool has_one_result(const Instr *instr) {
    return instr->result_count == 1 && instr->operands[0].kind == OPERAND_VARIABLE;
}

/* The root is the last of the scion's instructions. `yields` is its result's number type. */
static bool grow(Scion *scion, const Type *yields) {
    const Graph *donor = scion->site->donor;
    const Editor *editor = module_editor(donor->module);
    for (uint32_t draw = 0; yields && donor->node_count && draw < ROOT_DRAWS; draw++) {
        uint32_t root = random_below(scion->site->random, donor->node_count);
        const Instr *instr = donor->nodes[root].instr;
        if (has_one_result(instr) && can_copy(donor, root) && !editor->is_copy(instr) &&
            editor->number_type(graph_variable_type(donor, instr->operands[0].index)) == yields)
            return copy_node(scion, root);
    }
    return false;
}

static void prefer(Scion *scion, const Operand *operand) {
    if (operand->kind == OPERAND_VARIABLE)
        LIST_PUSH(scion->site->graph->arena, &scion->preferred, operand->index);
}

static Operand *root_result(const Scion *scion) {
    return scion->instrs.items[scion->instrs.count - 1].operands;
}

static void plant(Scion *scion) {
    LIST_EACH(instr, &scion->instrs) {
        cursor_insert(&scion->at, *instr);
    }
}

bool edit_graft_over(const Site *site) {
    const GraphNode *node = &site->graph->nodes[site->node];
    if (node->effects || !has_one_result(node->instr) || instr_is_guarded(node->instr))
        return false;
    Scion scion = {site, graph_cursor(site->graph, site->node)};
    LIST_EACH(source, &node->sources) {
        prefer(&scion, *source);
    }
    uint32_t result = node->instr->operands[0].index;
    const Type *type = graph_variable_type(site->graph, result);
    if (module_editor(scion.at.module)->number_type(type) != type || !grow(&scion, type))
        return false;
    root_result(&scion)->index = result;
    cursor_remove(&scion.at);
    plant(&scion);
    return true;
}

bool edit_graft_before(const Site *site) {
    uint32_t operand = site_draw_source(site);
    if (operand == NO_INDEX)
        return false;
    Scion scion = {site, graph_cursor(site->graph, site->node)};
    prefer(&scion, &site_instr(site)->operands[operand]);
    if (!grow(&scion, site_source_type(site, operand)))
        return false;
    site_set_source(site, operand, *root_result(&scion));
    plant(&scion);
    return true;
}
