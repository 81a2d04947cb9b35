#include "campaign/triage/kernel_symptoms.h"

#include <string.h>

#include "core/base/map.h"

enum { MOST_PLAIN_OPCODES = 6 };

#define TELLING_MODIFIERS ".sat .relu .ftz .cc merging guarded"
#define OTHER_MODIFIERS "atomic ordered"
/* Nearly every kernel has these. */
#define USUAL_TYPES "32-bit u32 s32"

typedef struct Describer {
    Arena *arena;
    Symptoms *symptoms;
    const Essentials *essentials;
    bool is_plain;
} Describer;

/* In any of the usual widths, since a constant's own is not always known. */
static const char *name_constant(uint64_t bits) {
    if (bits <= 1)
        return bits ? "one" : "zero";
    for (unsigned width = 8; width <= 64; width *= 2) {
        uint64_t sign = UINT64_C(1) << (width - 1);
        if (bits == (sign | (sign - 1)))
            return "all ones";
        if (width > 8 && (bits == sign || bits == ~(sign - 1)))
            return "sign bit";
    }
    return "other";
}

static const struct {
    const char *opcodes;
    uint32_t source; /* NO_INDEX for either */
    const char *constant, *kind;
} spellings[] = {
    {"sub fsub", 0, "zero", "negate"},
    {"fsub", 0, "sign bit", "negate"},
    {"mul", NO_INDEX, "all ones", "negate"},
    {"xor", NO_INDEX, "all ones", "not"},
};

static bool is_among(const char *words, const char *word) {
    return operation_has_word(words, word, strlen(word));
}

static bool has_constant(const Graph *graph, uint32_t node, uint32_t source, const char *name) {
    Origin origin = graph_origin(graph, node, source);
    return origin.is_constant && string_equal(name_constant(origin.bits), name);
}

static const char *kind_of(Arena *arena, const Graph *graph, uint32_t node) {
    const Instr *instr = graph->nodes[node].instr;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (uint32_t source = 0; source < 2; source++)
            if ((spellings[i].source == NO_INDEX || spellings[i].source == source) &&
                is_among(spellings[i].opcodes, instr->opcode->name) &&
                has_constant(graph, node, source, spellings[i].constant))
                return spellings[i].kind;
    Text name = {0};
    module_editor(graph->module)->name_kind(instr, &name);
    return text_finish(&name, arena).data;
}

/* `word` is from Editor.name_operation: "16-bit", "half", or a type behind its place, as "1:s8". */
static void add_type(const Describer *describer, const char *kind, const char *word) {
    const char *type = strchr(word, ':') ? strchr(word, ':') + 1 : word;
    if (is_among(USUAL_TYPES, type))
        return;
    type = is_among("s16x2 u16x2", type) ? "16x2" : type;
    symptoms_add(describer->arena, describer->symptoms, ASPECT_TYPES, "%s", type);
    symptoms_add(describer->arena, describer->symptoms, ASPECT_TYPES, "%s %s", kind, type);
    if (*type == 'f' || string_starts_with(type, "bf") || string_equal(type, "half"))
        symptoms_add(describer->arena, describer->symptoms, ASPECT_TYPES, "float");
}

static void add_operation(const Describer *describer, uint32_t node) {
    Arena *arena = describer->arena;
    const Graph *graph = describer->essentials->graph;
    const char *kind = kind_of(arena, graph, node);
    char *words = arena_string(arena, describer->essentials->operations[node]);
    const char *opcode = strsep(&words, " ");
    bool computes =
        !is_data_movement(graph, node) && !(graph->nodes[node].effects & EFFECT_BRANCHES);
    if (computes)
        symptoms_add(arena, describer->symptoms, ASPECT_KINDS, "%s", kind);
    if (computes && !describer->is_plain && !is_routine(graph, node))
        symptoms_add(arena, describer->symptoms, ASPECT_RARE_KINDS, "%s", kind);
    if (!describer->is_plain)
        return;
    if (computes)
        symptoms_add(arena, describer->symptoms, ASPECT_OPCODES, "%s", opcode);
    for (const char *word; (word = strsep(&words, " "));) {
        if (is_among(TELLING_MODIFIERS, word))
            symptoms_add(arena, describer->symptoms, ASPECT_MODIFIERS, "%s", word);
        else if (*word != '.' && !is_among(OTHER_MODIFIERS, word))
            add_type(describer, kind, word);
    }
}

static bool is_producer(const Graph *graph, uint32_t node) {
    return !is_data_movement(graph, node) || (graph->nodes[node].effects & EFFECT_READS_MEMORY);
}

static void add_essential_sources(const Describer *describer, uint32_t node) {
    Arena *arena = describer->arena;
    const Graph *graph = describer->essentials->graph;
    const char *kind = kind_of(arena, graph, node);
    for (uint32_t source = 0; source < ESSENTIAL_MOST_SOURCES; source++) {
        Origin origin = graph_origin(graph, node, source);
        if (!source_is_essential(describer->essentials, node, source, &origin))
            continue;
        if (origin.is_constant && describer->is_plain) {
            const char *name = name_constant(origin.bits);
            symptoms_add(arena, describer->symptoms, ASPECT_CONSTANTS, "%s", name);
            symptoms_add(arena, describer->symptoms, ASPECT_CONSTANTS, "%s of %s", kind, name);
        }
        LIST_EACH(from, &origin.nodes) {
            if (!is_producer(graph, *from))
                continue;
            add_operation(describer, *from);
            if (describer->is_plain)
                symptoms_add(arena, describer->symptoms, ASPECT_LINKS, "%s of %s", kind,
                             kind_of(arena, graph, *from));
        }
    }
}

static const char *name_flow(const Graph *graph) {
    if (graph_side_entry(graph) != NO_INDEX)
        return "a loop with two entries";
    for (uint32_t to = 0; to < graph->block_count; to++) {
        LIST_EACH(from, &graph->blocks[to].predecessors) {
            if (graph->blocks[*from].order >= graph->blocks[to].order)
                return "a loop";
        }
    }
    return graph->block_count > 1 ? "branches" : SYMPTOM_NONE;
}

/* An operation that is not routine counts even where no experiment could be made on it. */
static void describe_function(const Describer *describer, uint32_t faulty) {
    const Essentials *essentials = describer->essentials;
    const Graph *graph = essentials->graph;
    bool has_links = false;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        bool is_faulty = graph->nodes[node].instr->id == faulty;
        if (is_faulty)
            symptoms_add(describer->arena, describer->symptoms, ASPECT_FAULTY_KIND, "%s",
                         kind_of(describer->arena, graph, node));
        if (is_faulty || essentials->nodes[node].sources ||
            (describer->is_plain && !is_data_movement(graph, node) && !is_routine(graph, node)))
            add_operation(describer, node);
        add_essential_sources(describer, node);
        has_links |= essentials->nodes[node].sources != 0;
    }
    uint32_t wrong = essentials_first_wrong(essentials);
    if (!has_links && wrong != NO_INDEX)
        add_operation(describer, wrong);
    if (graph->node_count)
        symptoms_add(describer->arena, describer->symptoms, ASPECT_FLOW, "%s", name_flow(graph));
}

/* Whether an operand is loaded in one way or another is no part of the shape. */
static void add_shape(Arena *arena, Symptoms *symptoms) {
    Text shape = {0};
    symptoms_print(symptoms, ASPECT_KINDS, &shape);
    symptoms_print(symptoms, ASPECT_MODIFIERS, &shape);
    LIST_EACH(link, &symptoms->of[ASPECT_LINKS]) {
        if (!is_among("ld load move", strrchr(*link, ' ') + 1))
            text_printf(&shape, "%s;", *link);
    }
    if (symptoms->of[ASPECT_KINDS].count)
        symptoms_add(arena, symptoms, ASPECT_SHAPE, "%s", text_string(&shape));
    text_free(&shape);
}

bool kernel_is_plain(Arena *arena, const StudiedKernel *studied) {
    Map opcodes = {0};
    for (uint32_t i = 0; i < studied->indexed.kernel.module->functions.count; i++) {
        const Essentials *essentials = &studied->essentials[i];
        if (essentials->graph->block_count > 1)
            return false;
        for (uint32_t node = 0; node < essentials->graph->node_count; node++) {
            const char *operation = essentials->operations[node];
            if (!is_data_movement(essentials->graph, node))
                map_put(arena, &opcodes, operation, strcspn(operation, " "), 0);
        }
    }
    return opcodes.count <= MOST_PLAIN_OPCODES;
}

void symptoms_add_kernel(Arena *arena, Symptoms *symptoms, const StudiedKernel *studied,
                         uint32_t faulty) {
    bool is_plain = kernel_is_plain(arena, studied);
    for (uint32_t i = 0; i < studied->indexed.kernel.module->functions.count; i++)
        describe_function(&(Describer){arena, symptoms, &studied->essentials[i], is_plain}, faulty);
    if (is_plain && !symptoms->of[ASPECT_MODIFIERS].count)
        symptoms_add(arena, symptoms, ASPECT_MODIFIERS, SYMPTOM_NONE);
    add_shape(arena, symptoms);
}
