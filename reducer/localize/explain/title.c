#include "reducer/localize/explain/title.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/map.h"
#include "core/program/edit.h"

enum { MOST_OPERATIONS = 3, MOST_DECIMAL = 256 };

static const char *float_text(Arena *arena, FloatFormat format, uint64_t bits) {
    if (float_is_nan(format, bits))
        return "a NaN";
    const char *text = encoding_text(arena, encoding_of_float(format), bits);
    return strpbrk(text, ".ein") ? text : arena_printf(arena, "%s.0", text);
}

const char *title_number(Arena *arena, const Type *type, Uint128 bits) {
    if (type->kind == TYPE_FLOAT)
        return float_text(arena, type->format, (uint64_t)bits);
    if (type->bits == 1)
        return bits ? "true" : "false";
    Int128 number = sign_extend128(bits, type->bits);
    if (bits <= MOST_DECIMAL || (number < 0 && number >= -MOST_DECIMAL))
        return arena_printf(arena, "%d", bits <= MOST_DECIMAL ? (int)bits : (int)number);
    return bits >> 64 ? arena_printf(arena, "0x%" PRIx64 "%016" PRIx64, (uint64_t)(bits >> 64),
                                     (uint64_t)bits)
                      : arena_printf(arena, "0x%" PRIx64, (uint64_t)bits);
}

const char *opcode_short_name(const Opcode *opcode) {
    return opcode->name + (string_starts_with(opcode->name, "llvm.") ? strlen("llvm.") : 0);
}

static const char *name_of(Arena *arena, const Suspects *suspects, const Suspect *suspect) {
    Text name = {0};
    suspects->dialect->name(suspect->instr, &name);
    return text_finish(&name, arena).data;
}

static bool has_only_constants(const Suspect *suspect) {
    LIST_EACH(source, &suspect->sources) {
        if (!source->is_constant)
            return false;
    }
    return suspect->sources.count && !suspect->effects;
}

static void append_constant(Arena *arena, const Suspects *suspects, const Match *match, Text *out) {
    const Suspect *suspect = match->suspect;
    if (has_only_constants(suspect) && !instr_is_guarded(suspect->instr)) {
        text_append(out, " of constants");
        return;
    }
    const SuspectSource *shown = match->claim.constant;
    for (uint32_t i = 0; (!shown || !shown->has_bits) && suspect->sources.count == 2 && i < 2; i++)
        shown = &suspect->sources.items[i];
    if (!shown || !shown->has_bits || suspect->role != ROLE_COMPUTE ||
        match->claim.mistake == MISTAKE_MINUS_ZERO_LOST || match->claim.mistake == MISTAKE_FUSED)
        return;
    bool is_minuend =
        shown == suspect->sources.items && suspect_is(suspect, suspects->dialect->differences);
    bool is_packed = suspects->dialect->packs_vectors && shown->type->kind == TYPE_VECTOR;
    text_printf(out, is_minuend ? " %s, x" : " with %s",
                title_number(arena,
                             is_packed ? type_bits(shown->type->bits) : type_scalar(shown->type),
                             shown->bits));
}

/* A bug often needs a neighbour, which is what tells it from others. */
static void append_neighbour(Arena *arena, const Suspects *suspects, const Match *match,
                             Text *out) {
    const Suspect *producer = NULL, *consumer = match->suspect->consumer;
    LIST_EACH(source, &match->suspect->sources) {
        const Suspect *writer = source->writer;
        bool is_named =
            writer && (writer->role == ROLE_COMPUTE ||
                       (writer->role == ROLE_CAST && match->suspect->role == ROLE_CAST));
        if (is_named && (!producer || source == match->claim.constant))
            producer = writer;
    }
    if (producer)
        text_printf(out, " after %s", name_of(arena, suspects, producer));
    else if (consumer && consumer->role == ROLE_COMPUTE)
        text_printf(out, " before %s", name_of(arena, suspects, consumer));
}

const char *title_of_match(Arena *arena, const Suspects *suspects, const Match *match) {
    Arena scratch = {0};
    Text title = {0};
    suspects->dialect->name(match->suspect->instr, &title);
    append_constant(&scratch, suspects, match, &title);
    text_printf(&title, " %s", match->claim.predicate);
    if (match->fit == FIT_SOME_PATHS)
        text_append(&title, ", on some paths");
    else if (!match->claim.needs_no_neighbour)
        append_neighbour(&scratch, suspects, match, &title);
    arena_free(&scratch);
    return text_finish(&title, arena).data;
}

/* Most telling first. */
typedef enum Rarity {
    RARITY_RARE,
    RARITY_BARRIER,
    RARITY_ROUTINE,
    RARITY_CAST,
    RARITY_MEMORY,
    RARITY_NEVER_NAMED
} Rarity;

typedef struct Operation {
    const Suspect *suspect;
    const char *name;
    Rarity rarity;
    uint32_t uses;
    bool is_named;
} Operation;
typedef LIST(Operation) Operations;

static Rarity rarity_of(const Suspects *suspects, const Suspect *suspect) {
    if (suspect->role == ROLE_LOAD || suspect->role == ROLE_STORE)
        return RARITY_MEMORY;
    if (suspect->role != ROLE_COMPUTE)
        return suspect->role == ROLE_CAST ? RARITY_CAST : RARITY_NEVER_NAMED;
    if (!suspect->instr->result_count && !(suspect->effects & EFFECT_WRITES_MEMORY))
        return RARITY_BARRIER;
    /* Any branch has its condition. */
    if (suspects->has_branches && suspect->type && suspect->type->bits == 1 && !suspect->effects)
        return RARITY_CAST;
    Text kind = {0};
    bool is_routine = module_editor(suspects->module)->name_kind(suspect->instr, &kind);
    text_free(&kind);
    return is_routine ? RARITY_ROUTINE : RARITY_RARE;
}

/* Those that have all of `effects`. */
static Operations list_operations(Arena *arena, const Suspects *suspects, Effects effects) {
    Operations operations = {ARENA_ARRAY(arena, Operation, suspects->list.count), 0,
                             suspects->list.count};
    Map by_name = {0};
    LIST_EACH(suspect, &suspects->list) {
        Operation found = {suspect, name_of(arena, suspects, suspect),
                           rarity_of(suspects, suspect)};
        uint32_t index = operations.count;
        if (found.rarity == RARITY_NEVER_NAMED || effects & ~suspect->effects)
            continue;
        if (!map_find(&by_name, found.name, strlen(found.name), &index)) {
            map_put(arena, &by_name, found.name, strlen(found.name), index);
            LIST_PUSH(arena, &operations, found);
        }
        operations.items[index].uses++;
    }
    return operations;
}

static bool tells_more(const Operation *a, const Operation *b) {
    if (a->rarity != b->rarity)
        return a->rarity < b->rarity;
    return a->uses != b->uses ? a->uses < b->uses
                              : a->suspect->sources.count >= b->suspect->sources.count;
}

/* Where not all that computes can be named, the rare operations stand alone. Loads and stores are
 * named only if there is nothing else. */
static void choose_operations(Operations *operations, bool is_summary) {
    Rarity limit = RARITY_NEVER_NAMED;
    for (uint32_t count = 0; count < MOST_OPERATIONS; count++) {
        Operation *best = NULL;
        LIST_EACH(operation, operations) {
            if (!operation->is_named && operation->rarity < limit &&
                (!best || tells_more(operation, best)))
                best = operation;
        }
        if (!best)
            return;
        best->is_named = true;
        if (best->rarity < RARITY_MEMORY)
            limit = MIN_OF(limit, is_summary && best->rarity == RARITY_RARE ? RARITY_ROUTINE
                                                                            : RARITY_MEMORY);
    }
}

static bool reads_no_input(const Suspects *suspects) {
    LIST_EACH(suspect, &suspects->list) {
        if (suspect->effects & (EFFECT_READS_MEMORY | EFFECT_CALLS) ||
            (suspect->role == ROLE_MOVE && !suspect->sources.count))
            return false;
        LIST_EACH(source, &suspect->sources) {
            if (!source->is_constant && !source->writer_ids.count)
                return false;
        }
    }
    return true;
}

/* Returns whether the subject is plural. With `is_kernel`, it is the kernel as a whole. */
static bool append_subject(Arena *arena, const Suspects *suspects, Effects effects, bool is_kernel,
                           Text *out) {
    Operations operations = list_operations(arena, suspects, effects);
    uint32_t computing = 0;
    LIST_EACH(operation, &operations) {
        computing += operation->rarity < RARITY_CAST;
    }
    bool is_summary = computing > MOST_OPERATIONS || suspects->has_branches;
    choose_operations(&operations, is_summary);
    StringList names = {0};
    LIST_EACH(operation, &operations) {
        if (operation->is_named)
            LIST_PUSH(arena, &names, operation->name);
    }
    if (suspects->has_branches)
        LIST_PUSH(arena, &names, suspects->has_loops ? "a loop" : "branches");
    is_kernel |= is_summary || !names.count;
    text_append(out, !is_kernel ? "" : names.count ? "a kernel with " : "a kernel");
    for (uint32_t i = 0; i < names.count; i++)
        text_printf(out, "%s%s",
                    i == 0                ? ""
                    : i + 1 < names.count ? ", "
                                          : " and ",
                    names.items[i]);
    text_append(out, !is_kernel && reads_no_input(suspects) ? " of constants" : "");
    return !is_kernel && names.count > 1;
}

/* "the add", or "one add" if there are several. One that is not yet in `out` gets its full name. */
static void append_reference(Arena *arena, const Suspects *suspects, const Suspect *suspect,
                             Text *out) {
    const char *name = name_of(arena, suspects, suspect);
    bool is_short = strstr(out->data, name) || instr_is_guarded(suspect->instr);
    const char *opcode = suspect->instr->opcode->name;
    uint32_t count = 0;
    LIST_EACH(other, &suspects->list) {
        count += string_equal(other->instr->opcode->name, opcode);
    }
    text_printf(out, "%s %s", count > 1 ? "one" : "the",
                is_short ? opcode_short_name(suspect->instr->opcode) : name);
}

/* The sentence has its "as if" already. */
static void append_supposition(const char *predicate, Text *out) {
    static const char *const rewordings[][2] = {{"acts as if it had", "has"}, {"acts as", "is"}};
    for (size_t i = 0; i < COUNT_OF(rewordings); i++) {
        if (string_starts_with(predicate, rewordings[i][0])) {
            text_printf(out, " %s%s", rewordings[i][1], predicate + strlen(rewordings[i][0]));
            return;
        }
    }
    text_printf(out, " %s", predicate);
}

const char *title_of_observation(Arena *arena, const Suspects *suspects, const Match *match) {
    Arena scratch = {0};
    Text title = {0};
    bool is_plural = append_subject(&scratch, suspects, 0, false, &title);
    text_printf(&title, " act%s as if ", is_plural ? "" : "s");
    append_reference(&scratch, suspects, match->suspect, &title);
    if (!has_only_constants(match->suspect))
        append_constant(&scratch, suspects, match, &title);
    append_supposition(match->claim.predicate, &title);
    text_append(&title, match->fit == FIT_SOME_PATHS ? ", on some paths" : "");
    arena_free(&scratch);
    return text_finish(&title, arena).data;
}

static const char *describe_wrong_value(Arena *arena, const Launch *launch,
                                        const Judgement *judgement, unsigned traits) {
    const Outcome *expected = &judgement->expected, *actual = &judgement->actual;
    OutputPosition at;
    if (traits & TRAIT_JUNK)
        return "a value that depends on unwritten registers or memory";
    if (traits & TRAIT_ZERO_SIGN)
        return "a zero of the wrong sign";
    if (!expected->buffers || !actual->buffers ||
        !outputs_count_differences(launch, expected, actual, &at))
        return "wrong output";
    const BoundedResult *missed = output_missed_bounds(expected, actual, at);
    if (missed) {
        BoundsMiss miss = output_describe_miss(arena, expected, actual, at.argument, missed);
        return arena_printf(arena, "%s instead of %s", miss.value, miss.range);
    }
    const char *when = traits & TRAIT_NAN_ONLY     ? ", only with a NaN"
                       : traits & TRAIT_LEAST_ONLY ? ", only with the least integer"
                                                   : "";
    return arena_printf(
        arena, "%s instead of %s%s", output_text(arena, launch, actual, at),
        output_holds_nan(launch, expected, at) ? "a NaN" : output_text(arena, launch, expected, at),
        when);
}

const char *title_of_symptom(Arena *arena, const Suspects *suspects, const Launch *launch,
                             const Judgement *judgement, unsigned traits) {
    static const char *const symptoms[VERDICT_COUNT] = {
        [VERDICT_ATOMICITY] = "loses atomicity or ordering",
        [VERDICT_HANG] = "does not end in time",
        [VERDICT_FAULT] = "faults",
        [VERDICT_COMPILER_CRASH] = "crashes the compiler",
        [VERDICT_COMPILER_HANG] = "hangs the compiler",
    };
    const char *symptom = traits & TRAIT_STRAY_STORE     ? "writes where it should not"
                          : traits & TRAIT_STORE_MISSING ? "misses a store"
                                                         : symptoms[judgement->verdict];
    Arena scratch = {0};
    Text title = {0};
    Effects effects = judgement->verdict == VERDICT_ATOMICITY ? EFFECT_SYNCHRONISES : 0;
    bool is_plural = append_subject(&scratch, suspects, effects, symptom, &title);
    if (symptom)
        text_printf(&title, " %s", symptom);
    else
        text_printf(&title, " give%s %s", is_plural ? "" : "s",
                    describe_wrong_value(&scratch, launch, judgement, traits));
    arena_free(&scratch);
    return text_finish(&title, arena).data;
}
