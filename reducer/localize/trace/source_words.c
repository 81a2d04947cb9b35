#include "reducer/localize/trace/source_words.h"

#include "core/program/edit.h"
#include "reducer/size.h"
#include "runners/emulators/common/lanes.h"

enum { WORD_BITS = 32, MOST_WORDS = 1 << 14, MOST_CELLS = 1 << 22, PACKED = 1 << 30 };

/* Names the same word in every thread and sample. */
typedef struct WordId {
    const Instr *instr;
    uint32_t variable;
    uint32_t pass; /* how often the thread has computed it before */
    uint32_t element;
    uint32_t word; /* of the element; or PACKED, and `element` is a word of the whole vector */
} WordId;

_Static_assert(sizeof(WordId) == 24, "an id is hashed as bytes, so it must have no padding");

typedef struct Collector {
    Arena *arena;
    const TraceSamples *samples;
    SourceWords result;
    Map by_id;
    uint32_t sample;
    Map passes; /* by a WordId that has the thread for its pass; for one sample */
} Collector;

static void add_bits(Collector *collector, WordId id, unsigned width, uint32_t column,
                     uint32_t bits, bool is_exact) {
    SourceWords *result = &collector->result;
    uint32_t cells = collector->samples->count * result->threads.count, index = result->words.count;
    if (!map_find(&collector->by_id, (const char *)&id, sizeof id, &index)) {
        if (index == MOST_WORDS || (uint64_t)(index + 1) * cells > MOST_CELLS) {
            result->is_cut_short |= collector->sample == 0;
            return;
        }
        /* What the first sample lacks can repair nothing. */
        if (collector->sample > 0)
            return;
        map_put(collector->arena, &collector->by_id, arena_copy(collector->arena, &id, sizeof id),
                sizeof id, index);
        LIST_PUSH(collector->arena, &result->words,
                  (SourceWord){id.instr, width, ARENA_ARRAY(collector->arena, SourceCell, cells)});
    }
    SourceCell *cell =
        &result->words.items[index].cells[collector->sample * result->threads.count + column];
    cell->bits |= bits;
    cell->state = MAX_OF(cell->state, is_exact ? CELL_EXACT : CELL_INEXACT);
}

static void add_element(Collector *collector, WordId id, const Type *type, uint32_t column,
                        Uint128 bits, bool is_exact) {
    unsigned width = type_scalar(type)->bits;
    bits &= low_mask128(width);
    for (id.word = 0; id.word * WORD_BITS < width; id.word++)
        add_bits(collector, id, MIN_OF(width - id.word * WORD_BITS, WORD_BITS), column,
                 (uint32_t)(bits >> id.word * WORD_BITS), is_exact);
    if (type_lanes(type) == 1 || !width || width >= WORD_BITS || WORD_BITS % width)
        return;
    unsigned start = id.element * width;
    id.element = start / WORD_BITS;
    id.word = PACKED;
    add_bits(collector, id, MIN_OF(type->bits - id.element * WORD_BITS, WORD_BITS), column,
             (uint32_t)bits << start % WORD_BITS, is_exact);
}

static void observe(void *context, const Observation *seen) {
    Collector *collector = context;
    const Module *module = &collector->samples->emulation->module;
    uint32_t column = collector->result.columns[seen->thread];
    if (column == NO_INDEX || collector->result.is_cut_short)
        return;
    const Type *type = module_editor(module)->number_type(
        module->functions.items[seen->function].variables.items[seen->variable].type);
    if (!type || seen->element >= type_lanes(type))
        return;
    WordId id = {seen->instr, seen->variable, seen->thread, seen->element};
    uint32_t pass = 0;
    map_find(&collector->passes, (const char *)&id, sizeof id, &pass);
    map_put(collector->arena, &collector->passes, arena_copy(collector->arena, &id, sizeof id),
            sizeof id, pass + 1);
    id.pass = pass;
    add_element(collector, id, type, column, seen->bits, seen->exact);
}

static void add_arguments(Collector *collector, const Launch *launch) {
    for (uint32_t i = 0; i < launch->args.count; i++) {
        const Arg *arg = &launch->args.items[i];
        uint32_t count = arg->kind == ARG_STRUCT ? arg->count : 1;
        for (uint32_t field = 0; field < count; field++) {
            const Arg *number = arg->kind == ARG_STRUCT ? &arg->fields[field] : arg;
            for (uint32_t column = 0;
                 number->kind == ARG_SCALAR && column < collector->result.threads.count; column++)
                add_element(collector, (WordId){NULL, i, field}, number->type, column, number->bits,
                            true);
        }
    }
}

static void choose_threads(Arena *arena, const TraceSamples *samples, SourceWords *words) {
    words->thread_count = launch_threads(&samples->items[0].launch);
    words->columns = ARENA_ARRAY(arena, uint32_t, words->thread_count);
    for (uint32_t thread = 0; thread < words->thread_count; thread++)
        words->columns[thread] = NO_INDEX;
    LIST_EACH(node, &samples->flow.nodes) {
        EACH_LANE(lane, node->step ? node->lanes & node->step->lanes.existing : 0) {
            uint32_t thread = node->step->id.first_thread + (uint32_t)lane;
            if (words->columns[thread] != NO_INDEX)
                continue;
            words->columns[thread] = words->threads.count;
            LIST_PUSH(arena, &words->threads, thread);
        }
    }
}

SourceWords source_words_collect(const TraceSamples *samples) {
    Collector collector = {samples->arena, samples};
    choose_threads(samples->arena, samples, &collector.result);
    for (; collector.sample < samples->count && !collector.result.is_cut_short;
         collector.sample++) {
        const Launch *launch = &samples->items[collector.sample].launch;
        /* Any number within a value's bounds may stand in for it. */
        ReferenceOptions options = {.is_concrete = true, .observe = observe, .context = &collector};
        Arena scratch = {0};
        Outcome unused;
        Error ignored;
        collector.passes = (Map){0};
        add_arguments(&collector, launch);
        reference_run(&scratch, &samples->emulation->module, launch, &options, &unused, &ignored);
        arena_free(&scratch);
    }
    return collector.result;
}

bool source_word_bits(const SourceWords *words, const SourceWord *word, uint32_t sample,
                      uint32_t thread, uint32_t *bits) {
    if (thread >= words->thread_count || words->columns[thread] == NO_INDEX)
        return false;
    const SourceCell *cell = &word->cells[sample * words->threads.count + words->columns[thread]];
    *bits = cell->bits;
    return cell->state == CELL_EXACT;
}
