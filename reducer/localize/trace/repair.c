#include "reducer/localize/trace/repair.h"

#include "core/program/edit.h"
#include "runners/emulators/common/lanes.h"

enum {
    WORD_BITS = 32,
    HALF_BITS = 16,
    LEAST_IRREGULARITY = 6, /* of a source word that makes a node right */
    MOST_PATCH_STEPS = 600 * 1000,
    /* A sample may be wrong in a second place too, so one in this many may resist a repair. */
    SAMPLES_PER_MISS = 5,
};

/* How a register holds a source word. */
typedef enum Layout {
    LAYOUT_ZERO_EXTENDED,
    LAYOUT_SIGN_EXTENDED,
    LAYOUT_LOW,     /* the other bits belong to something else */
    LAYOUT_HIGH,    /* likewise */
    LAYOUT_SHIFTED, /* high, above zeros, as a bfloat is in a float */
    LAYOUT_INVERTED,
    LAYOUT_LOW_HALF,  /* of the word alone, from a load that the compiler has narrowed */
    LAYOUT_HIGH_HALF, /* likewise */
    LAYOUT_COUNT
} Layout;

typedef struct Candidate {
    const SourceWord *word;
    Layout layout;
    uint32_t flipped; /* bits of the word, to see whether they matter */
} Candidate;

/* Fills in a patch's lanes, mask and values for a sample; false if it has none. */
typedef bool PatchMaker(Repairer *repairer, uint32_t node, uint32_t sample, const void *how,
                        TracePatch *patch);

static const FlowNode *node_at(const Repairer *repairer, uint32_t node) {
    return &repairer->samples->flow.nodes.items[node];
}

static bool can_hold(const FlowNode *node, Candidate candidate) {
    unsigned width = candidate.word->width;
    if (flow_register(node).is_boolean)
        return width == 1 &&
               (candidate.layout == LAYOUT_ZERO_EXTENDED || candidate.layout == LAYOUT_INVERTED);
    switch (candidate.layout) {
    case LAYOUT_ZERO_EXTENDED: return true;
    case LAYOUT_SIGN_EXTENDED: return width < WORD_BITS;
    case LAYOUT_LOW: return width < WORD_BITS && width > 1;
    case LAYOUT_HIGH:
    case LAYOUT_SHIFTED: return width == HALF_BITS;
    case LAYOUT_LOW_HALF:
    case LAYOUT_HIGH_HALF:
        return width == WORD_BITS && !node->stores.count &&
               (node->step->access_count || !node->step->instruction->reads.count);
    default: return false;
    }
}

/* The bits of the register that are the word's own. */
static uint32_t own_bits(Candidate candidate) {
    bool is_high = candidate.layout == LAYOUT_HIGH || candidate.layout == LAYOUT_SHIFTED;
    return (uint32_t)low_mask(candidate.word->width) << (is_high ? HALF_BITS : 0);
}

static uint32_t covered_bits(Candidate candidate) {
    return candidate.layout == LAYOUT_LOW || candidate.layout == LAYOUT_HIGH ? own_bits(candidate)
                                                                             : UINT32_MAX;
}

static bool candidate_bits(const Repairer *repairer, Candidate candidate, uint32_t sample,
                           uint32_t thread, uint32_t *bits) {
    if (!source_word_bits(&repairer->sources, candidate.word, sample, thread, bits))
        return false;
    *bits ^= candidate.flipped;
    switch (candidate.layout) {
    case LAYOUT_SIGN_EXTENDED: *bits = (uint32_t)sign_extend(*bits, candidate.word->width); break;
    case LAYOUT_HIGH:
    case LAYOUT_SHIFTED: *bits <<= HALF_BITS; break;
    case LAYOUT_INVERTED: *bits ^= 1; break;
    case LAYOUT_LOW_HALF: *bits &= UINT16_MAX; break;
    case LAYOUT_HIGH_HALF: *bits >>= HALF_BITS; break;
    default: break;
    }
    return true;
}

/* How unlikely it is that a match is chance. It is WORD_BITS for a candidate that varies, and else
 * the number of times that its bits change from one to the next. */
static unsigned irregularity(const Repairer *repairer, uint32_t index, Candidate candidate) {
    const FlowNode *node = node_at(repairer, index);
    uint32_t ones = 0, zeros = 0, bits;
    for (uint32_t sample = 0; sample < repairer->samples->count; sample++) {
        EACH_LANE(lane, repairer->facts[index].values[sample] ? node->lanes : 0) {
            if (candidate_bits(repairer, candidate, sample,
                               node->step->id.first_thread + (uint32_t)lane, &bits)) {
                ones |= bits;
                zeros |= ~bits;
            }
        }
    }
    return ones & zeros ? WORD_BITS : count_ones((ones ^ ones >> 1) & INT32_MAX);
}

static bool always_holds(const Repairer *repairer, uint32_t index, Candidate candidate) {
    const FlowNode *node = node_at(repairer, index);
    for (uint32_t sample = 0, bits; sample < repairer->samples->count; sample++) {
        const uint32_t *values = repairer->facts[index].values[sample];
        EACH_LANE(lane, values ? node->lanes : 0) {
            if (candidate_bits(repairer, candidate, sample,
                               node->step->id.first_thread + (uint32_t)lane, &bits)
                    ? (bits ^ values[lane]) & covered_bits(candidate)
                    : sample == 0 && lane == flow_lane(node))
                return false;
        }
    }
    return true;
}

static const NodeFacts *facts_of(Repairer *repairer, uint32_t index) {
    NodeFacts *facts = &repairer->facts[index];
    if (facts->is_known || index < FLOW_FIRST_VALUE)
        return facts;
    const FlowNode *node = node_at(repairer, index);
    facts->is_known = true;
    for (uint32_t sample = 0; sample < repairer->samples->count; sample++)
        facts->values[sample] = flow_values(node, &repairer->samples->items[sample].trace);
    LIST_EACH(word, &repairer->sources.words) {
        for (Candidate each = {word}; each.layout < LAYOUT_COUNT; each.layout++) {
            if (!(covered_bits(each) & ~facts->right_bits) || !can_hold(node, each) ||
                !always_holds(repairer, index, each))
                continue;
            facts->held = facts->held ? facts->held : word;
            if (irregularity(repairer, index, each) >= LEAST_IRREGULARITY)
                facts->right_bits |= word->width == 1 ? UINT32_MAX : own_bits(each);
        }
    }
    return facts;
}

uint32_t repairer_right_bits(Repairer *repairer, uint32_t node) {
    return facts_of(repairer, node)->right_bits;
}

static bool value_in(Repairer *repairer, uint32_t node, uint32_t sample, uint32_t *value) {
    const uint32_t *values = facts_of(repairer, node)->values[sample];
    if (values)
        *value = values[flow_lane(node_at(repairer, node))];
    return values;
}

bool repairer_varies(Repairer *repairer, uint32_t node) {
    uint32_t first = 0, value;
    value_in(repairer, node, 0, &first);
    for (uint32_t sample = 1; sample < repairer->samples->count; sample++)
        if (value_in(repairer, node, sample, &value) && value != first)
            return true;
    return false;
}

static bool is_copy(Repairer *repairer, uint32_t node, uint32_t input, uint32_t mask) {
    const FlowNode *copy = node_at(repairer, node);
    if (flow_register(copy).is_boolean != flow_register(node_at(repairer, input)).is_boolean)
        return false;
    /* On another path, a move may take its register from elsewhere. */
    bool is_move = copy->step->instruction->is_move;
    uint32_t ones = 0, zeros = 0, data_inputs = 0, count = is_move ? 1 : repairer->samples->count;
    for (uint32_t sample = 0, own, theirs; sample < count; sample++) {
        if (!value_in(repairer, node, sample, &own) || !value_in(repairer, input, sample, &theirs))
            continue;
        if ((own ^ theirs) & mask)
            return false;
        ones |= own;
        zeros |= ~own;
    }
    LIST_EACH(each, &copy->inputs) {
        data_inputs += !each->is_address;
    }
    return is_move || ones & zeros & mask || data_inputs == 1;
}

uint32_t repairer_copied_input(Repairer *repairer, uint32_t node, uint32_t mask) {

    bool is_move = node_at(repairer, node)->step->instruction->is_move;
    uint32_t copied = NO_INDEX;
    LIST_EACH(input, &node_at(repairer, node)->inputs) {
        if (input->is_address)
            continue;
        if (copied == NO_INDEX && is_copy(repairer, node, input->node, mask))
            copied = input->node;
        else if (input->node != copied && !is_move && repairer_varies(repairer, input->node))
            return NO_INDEX;
    }
    return copied;
}

bool repairer_is_spent(const Repairer *repairer) {
    return repairer->samples->patch_steps > MOST_PATCH_STEPS;
}

static bool changes_nothing(const TracePatch *patch, const uint32_t *values) {
    EACH_LANE(lane, patch->lanes) {
        if ((patch->values[lane] ^ values[lane]) & patch->mask)
            return false;
    }
    return true;
}

static bool repairs(Repairer *repairer, uint32_t index, PatchMaker *make, const void *how) {
    TraceSamples *samples = repairer->samples;
    const FlowNode *node = node_at(repairer, index);
    uint32_t tried = 0, missed = 0;
    for (uint32_t sample = 0; sample < samples->count; sample++) {
        const uint32_t *values = facts_of(repairer, index)->values[sample];
        TracePatch patch = {node->step->id, flow_register(node), .mask = UINT32_MAX};
        bool has_patch = values && make(repairer, index, sample, how, &patch);
        bool is_idle = has_patch && changes_nothing(&patch, values);
        bool counts = has_patch && (!is_idle || samples->items[sample].is_wrong);
        bool works = counts && !is_idle && !repairer_is_spent(repairer) &&
                     trace_samples_patch_repairs(samples, sample, &patch);
        tried += counts;
        missed += counts && !works;
        if ((sample == 0 && !works) || missed * SAMPLES_PER_MISS > samples->count)
            return false;
    }
    return missed * SAMPLES_PER_MISS <= tried;
}

static bool patch_with_source(Repairer *repairer, uint32_t index, uint32_t sample, const void *how,
                              TracePatch *patch) {
    const Candidate *candidate = how;
    const FlowNode *node = node_at(repairer, index);
    patch->mask = covered_bits(*candidate);
    EACH_LANE(lane, node->lanes) {
        if (candidate_bits(repairer, *candidate, sample,
                           node->step->id.first_thread + (uint32_t)lane, &patch->values[lane]))
            patch->lanes |= UINT64_C(1) << lane;
    }
    return patch->lanes >> flow_lane(node) & 1;
}

/* A consumer such as a maximum or a selection passes its own right result on. That repairs its
 * input too, and proves nothing about it. */
static bool repairs_a_consumer(Repairer *repairer, uint32_t node, Candidate candidate) {
    LIST_EACH(consumer, &node_at(repairer, node)->consumers) {
        if (*consumer < FLOW_FIRST_VALUE || !can_hold(node_at(repairer, *consumer), candidate))
            continue;
        if (is_copy(repairer, *consumer, node, own_bits(candidate))
                ? repairs_a_consumer(repairer, *consumer, candidate)
                : repairs(repairer, *consumer, patch_with_source, &candidate))
            return true;
    }
    return false;
}

typedef struct Agreement {
    uint32_t held, missed;
} Agreement;

/* Over the samples whose output is right. */
static Agreement agreement_of(Repairer *repairer, uint32_t index, Candidate candidate) {
    const FlowNode *node = node_at(repairer, index);
    uint32_t thread = node->step->id.first_thread + flow_lane(node);
    Agreement agreement = {0};
    for (uint32_t sample = 0, value, bits; sample < repairer->samples->count; sample++) {
        if (repairer->samples->items[sample].is_wrong ||
            !value_in(repairer, index, sample, &value) ||
            !candidate_bits(repairer, candidate, sample, thread, &bits))
            continue;
        bool differs = (value ^ bits) & own_bits(candidate);
        agreement.missed += differs;
        agreement.held += !differs;
    }
    return agreement;
}

static bool is_trivial(const Repairer *repairer, uint32_t index, Candidate candidate) {
    const FlowNode *node = node_at(repairer, index);
    uint32_t bits = 0;
    source_word_bits(&repairer->sources, candidate.word, 0,
                     node->step->id.first_thread + flow_lane(node), &bits);
    const Instr *instr = candidate.word->instr;
    bool is_literal = instr && module_editor(&repairer->samples->emulation->module)->is_copy(instr);
    return (is_literal || bits <= 1 || bits == low_mask(candidate.word->width)) &&
           irregularity(repairer, index, candidate) < WORD_BITS;
}

/* A comparison keeps one bit of it, which many a source word gets right by chance. */
static bool is_only_tested(const Repairer *repairer, const FlowNode *node) {
    LIST_EACH(consumer, &node->consumers) {
        if (*consumer < FLOW_FIRST_VALUE || !flow_register(node_at(repairer, *consumer)).is_boolean)
            return false;
    }
    return !flow_register(node).is_boolean;
}

static bool is_sought(Repairer *repairer, uint32_t index, RepairSearch search, Candidate candidate,
                      uint32_t changed_bits) {
    const FlowNode *node = node_at(repairer, index);
    const NodeFacts *facts = facts_of(repairer, index);
    if (!changed_bits || (bool)(changed_bits & facts->right_bits) != (search == REPAIR_DROPPED))
        return false;
    /* An earlier word would undo an operation that the node does rightly. */
    if (facts->held &&
        (flow_is_constant(node) || (facts->right_bits && candidate.word < facts->held)))
        return false;
    /* 0, 1 and the like repair much by chance, so they count only in place of a constant. */
    if (!flow_is_constant(node) && !flow_register(node).is_boolean &&
        is_trivial(repairer, index, candidate))
        return false;
    Agreement agreement = agreement_of(repairer, index, candidate);
    if (search == REPAIR_DROPPED && candidate.word == facts->held)
        return false;
    /* If the output is often right with what the node holds now, a consumer makes up for it. */
    if (facts->right_bits && agreement.missed * SAMPLES_PER_MISS >= repairer->samples->count)
        return false;
    return (search != REPAIR_LIKELY && !is_only_tested(repairer, node)) ||
           agreement.held > agreement.missed;
}

/* Whether a candidate that repairs does so by its bits. Of one that never varies, each byte must
 * matter. */
static bool is_specific(Repairer *repairer, uint32_t index, Candidate candidate) {
    unsigned width = candidate.word->width;
    unsigned part = irregularity(repairer, index, candidate) == WORD_BITS ? width : 8;
    for (unsigned start = 0; start < width; start += part) {
        candidate.flipped = (uint32_t)(low_mask(part) << start & low_mask(width));
        if (repairs(repairer, index, patch_with_source, &candidate))
            return false;
    }
    return true;
}

/* Many source words have one value in the first sample, where most of them fail. */
static bool repairs_first_sample(Repairer *repairer, uint32_t index, Candidate candidate,
                                 uint32_t value, Arena *scratch, Map *tried) {
    const FlowNode *node = node_at(repairer, index);
    bool is_whole_patch = count_ones(node->lanes) == 1;
    uint32_t works;
    if (is_whole_patch && map_find(tried, (const char *)&value, sizeof value, &works))
        return works;
    TracePatch patch = {node->step->id, flow_register(node)};
    works = patch_with_source(repairer, index, 0, &candidate, &patch) &&
            !changes_nothing(&patch, facts_of(repairer, index)->values[0]) &&
            trace_samples_patch_repairs(repairer->samples, 0, &patch);
    map_put(scratch, tried, arena_copy(scratch, &value, sizeof value), sizeof value, works);
    return works;
}

bool repair_by_source(Repairer *repairer, uint32_t index, RepairSearch search, Repair *repair) {
    const FlowNode *node = node_at(repairer, index);
    uint32_t thread = node->step->id.first_thread + flow_lane(node), old = 0, bits;
    value_in(repairer, index, 0, &old);
    Arena scratch = {0};
    Map tried = {0};
    bool found = false;
    LIST_EACH(word, &repairer->sources.words) {
        for (Candidate each = {word};
             each.layout < LAYOUT_LOW_HALF && !found && !repairer_is_spent(repairer);
             each.layout++) {
            if (!can_hold(node, each) || !candidate_bits(repairer, each, 0, thread, &bits))
                continue;
            uint32_t value = (old & ~covered_bits(each)) | (bits & covered_bits(each));
            found = is_sought(repairer, index, search, each, old ^ value) &&
                    repairs_first_sample(repairer, index, each, value, &scratch, &tried) &&
                    repairs(repairer, index, patch_with_source, &each) &&
                    is_specific(repairer, index, each) &&
                    !repairs_a_consumer(repairer, index, each);
            if (found)
                *repair = (Repair){index, value, own_bits(each) | (old ^ value), word->instr};
        }
    }
    arena_free(&scratch);
    return found;
}

static bool patch_with_own_lane(Repairer *repairer, uint32_t index, uint32_t sample,
                                UNUSED const void *how, TracePatch *patch) {
    const FlowNode *node = node_at(repairer, index);
    uint32_t lane = flow_lane(node);
    patch->lanes = UINT64_C(1) << lane;
    return value_in(repairer, node->inputs.items[0].node, sample, &patch->values[lane]);
}

bool repair_by_own_lane(Repairer *repairer, uint32_t index, Repair *repair) {
    const FlowNode *node = node_at(repairer, index);
    if (!node->step->instruction->picks_lane || !node->inputs.count ||
        repairer_right_bits(repairer, index) == UINT32_MAX ||
        !repairs(repairer, index, patch_with_own_lane, NULL))
        return false;
    *repair = (Repair){index, .mask = UINT32_MAX};
    return value_in(repairer, node->inputs.items[0].node, 0, &repair->value);
}

/* `how` points to the lanes. */
static bool patch_with_opposite(Repairer *repairer, uint32_t index, uint32_t sample,
                                const void *how, TracePatch *patch) {
    uint32_t value = 0;
    patch->lanes = *(const uint64_t *)how;
    value_in(repairer, index, sample, &value);
    EACH_LANE(lane, patch->lanes) {
        patch->values[lane] = !value;
    }
    return repairer->samples->items[sample].is_wrong;
}

bool repair_by_inverting(Repairer *repairer, uint32_t index, Repair *repair) {
    const FlowNode *node = node_at(repairer, index);
    /* A branch of the whole warp turns only with all its lanes. */
    uint64_t own = UINT64_C(1) << flow_lane(node), all = node->step->lanes.existing;
    if (!flow_register(node).is_boolean ||
        !(repairs(repairer, index, patch_with_opposite, &own) ||
          (all != own && repairs(repairer, index, patch_with_opposite, &all))))
        return false;
    *repair = (Repair){index, !node->step->values[node->write][flow_lane(node)], 1};
    return true;
}
