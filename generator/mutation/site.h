/* site.h: an instruction that is about to be edited, and the edits.
 * An edit leaves the module well-formed, and says nothing of its meaning: see baseline.h. */
#ifndef LANESMITH_GENERATOR_MUTATION_SITE_H
#define LANESMITH_GENERATOR_MUTATION_SITE_H
#include "core/base/random.h"
#include "core/program/graph.h"
#include "generator/mutation/baseline.h"
#include "generator/policy.h"

typedef struct Site {
    Random *random;
    const Graph *graph; /* its arena is for scratch */
    uint32_t node;
    const VariableSet *racy;
    const Graph *donor; /* a function of another module */
} Site;

static inline Instr *site_instr(const Site *site) {
    return site->graph->nodes[site->node].instr;
}
/* It computes numbers from numbers, and does nothing else. */
bool node_is_arithmetic(const Graph *graph, uint32_t node, Effects tolerated);
/* Whether the site's function can put that variable where one of type `wanted` stood. */
bool site_variable_fits(const Site *site, uint32_t variable, const Type *wanted);
/* One that is always written before the site, most likely just before; else OPERAND_NONE. */
Operand site_draw_variable(const Site *site, const Type *wanted);
/* The index of a source that may be any variable, or NO_INDEX. */
uint32_t site_draw_source(const Site *site);
/* The type of a variable that could stand for the operand; NULL if it is no number. */
const Type *site_source_type(const Site *site, uint32_t operand);
void site_set_source(const Site *site, uint32_t operand, Operand value);

/* False, with nothing changed, if it does not apply there. Afterwards the graph is stale. */
typedef bool SiteEdit(const Site *site);
SiteEdit edit_rewire, edit_swap, edit_constant, edit_drop_modifier;
/* A tree of the donor's instructions, in place of the site or in front of one of its sources. */
SiteEdit edit_graft_over, edit_graft_before;

#endif
