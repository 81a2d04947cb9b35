#include "generator/mutation/mutate.h"

#include <string.h>

#include "generator/mutation/site.h"

enum { SITE_DRAWS = 32 };

static SiteEdit *const edits[EDIT_KIND_COUNT] = {
    [EDIT_REWIRE] = edit_rewire,         [EDIT_SWAP] = edit_swap,
    [EDIT_CONSTANT] = edit_constant,     [EDIT_DROP_MODIFIER] = edit_drop_modifier,
    [EDIT_GRAFT_OVER] = edit_graft_over, [EDIT_GRAFT_BEFORE] = edit_graft_before,
};

typedef struct Mutator {
    Random random;
    Baseline baseline;
    const uint32_t *weights; /* by EditKind */
    const Graph *donors;
} Mutator;

/* In proportion to its size, since helpers are small and declarations empty. */
static uint32_t draw_function(Random *random, const Module *module) {
    uint32_t left = random_below(random, MAX_OF(module_instr_count(module), 1));
    for (uint32_t i = 0; i < module->functions.count; i++) {
        LIST_EACH(block, &module->functions.items[i].blocks) {
            if (left < block->instrs.count)
                return i;
            left -= block->instrs.count;
        }
    }
    return 0;
}

static bool is_all_modelled(const Module *module) {
    Effects effects = 0;
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                effects |= module->language->effects(instr);
            }
        }
    }
    return !(effects & EFFECT_UNKNOWN);
}

static bool is_editable(const Site *site) {
    const GraphNode *node = &site->graph->nodes[site->node];
    bool is_racy = false;
    LIST_EACH(result, &node->results) {
        is_racy |= variable_set_has(site->racy, (*result)->index);
    }
    return !is_racy && site->graph->blocks[node->block].order != NO_INDEX &&
           node_is_arithmetic(site->graph, site->node, EFFECT_READS_CARRY | EFFECT_WRITES_CARRY);
}

static bool edit_once(Mutator *mutator, Module *module) {
    Arena scratch = {0};
    Random *random = &mutator->random;
    Graph graph = graph_build(&scratch, module, draw_function(random, module));
    Site site = {random, &graph, .racy = &mutator->baseline.racy[graph.function],
                 .donor = &mutator->donors[draw_function(random, mutator->donors->module)]};
    bool edited = false;
    for (uint32_t draw = 0; !edited && graph.node_count && draw < SITE_DRAWS; draw++) {
        site.node = random_below(random, graph.node_count);
        edited = is_editable(&site) &&
                 edits[random_weighted(random, mutator->weights, EDIT_KIND_COUNT)](&site);
    }
    arena_free(&scratch);
    return edited;
}

/* Leaves the kernel with the edited module if that holds. */
static bool try_round(Mutator *mutator, Arena *arena, Kernel *kernel) {
    Kernel candidate = {module_copy(arena, kernel->module), kernel->launches};
    bool edited = false;
    for (uint32_t left = random_between(&mutator->random, 1, gen_policy.mutation.most_edits);
         left > 0; left--)
        edited |= edit_once(mutator, candidate.module);
    if (!edited || !baseline_accepts(&mutator->baseline, &candidate))
        return false;
    *kernel = candidate;
    return true;
}

bool kernel_mutate(Arena *arena, const Kernel *parent, const MutationOptions *options,
                   Kernel *mutant) {
    Arena scratch = {0};
    Mutator mutator = {random_seeded(random_mix(options->generator.seed, 1))};
    Kernel kernel = {module_copy(&scratch, parent->module), parent->launches};
    kernel.module->arch = options->generator.arch;
    /* A graft may need a later version of PTX, and the printer knows what each row needs. */
    if (is_all_modelled(kernel.module))
        kernel.module->version = 0;
    Module *donor = options->mate ? module_copy(&scratch, options->mate)
                                  : generate_kernel(&scratch, &options->generator, NULL).module;
    mutator.donors = graphs_build(&scratch, donor);
    mutator.weights =
        options->mate ? gen_policy.mutation.crossover_weights : gen_policy.mutation.weights;
    bool changed = false;
    if (donor->functions.count && baseline_analyse(&scratch, &kernel, &mutator.baseline))
        for (uint32_t left = options->rounds ? options->rounds : gen_policy.mutation.rounds;
             left > 0; left--)
            changed |= try_round(&mutator, &scratch, &kernel);
    if (changed)
        *mutant = kernel_copy(arena, &kernel);
    arena_free(&scratch);
    return changed;
}

/* The values stay the same few, so indices stay in range and floats at their edges. */
static void shuffle_elements(Arena *arena, Random *random, Arg *buffer) {
    size_t size = arg_buffer_bytes(buffer) / buffer->count;
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, arg_buffer_bytes(buffer));
    for (uint32_t i = 0; i < buffer->count; i++) {
        uint32_t other = random_below(random, i + 1);
        memmove(bytes + i * size, bytes + other * size, size);
        memcpy(bytes + other * size, buffer->bytes + i * size, size);
    }
    buffer->bytes = bytes;
    buffer->recipe = NULL;
}

void kernel_add_launches(Arena *arena, Kernel *kernel, uint32_t count, uint64_t seed) {
    Arena scratch = {0};
    Random random = random_seeded(seed);
    Baseline baseline;
    Kernel first = {kernel->module, {kernel->launches.items, MIN_OF(kernel->launches.count, 1)}};
    bool may_vary = baseline_analyse(&scratch, &first, &baseline) && !baseline.cooperates;
    for (uint32_t i = kernel->launches.count; may_vary && i < count; i++) {
        Launch launch = launch_copy(arena, kernel->launches.items);
        LIST_EACH(arg, &launch.args) {
            if (arg_buffer_bytes(arg))
                shuffle_elements(arena, &random, arg);
        }
        if (baseline_accepts(&baseline, &(Kernel){kernel->module, {&launch, 1}}))
            LIST_PUSH(arena, &kernel->launches, launch);
    }
    arena_free(&scratch);
}
