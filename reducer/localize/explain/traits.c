#include "reducer/localize/explain/traits.h"

#include <string.h>

enum {
    /* Fewer samples than this say nothing about most inputs. */
    LEAST_SAMPLES = 8,
    JUNK_SEEDS = 3,
    ONE_THREAD_TRIES = 6,
};

/* The float that the kernel last computes; NULL if what it last computes is an integer. */
static const Type *last_float(const Suspects *suspects) {
    const Type *last = NULL;
    LIST_EACH(suspect, &suspects->list) {
        bool makes_floats = suspect->type && type_scalar(suspect->type)->kind == TYPE_FLOAT;
        if (suspect->type && (suspect->role == ROLE_COMPUTE || makes_floats))
            last = makes_floats ? type_scalar(suspect->type) : NULL;
    }
    return last;
}

/* An element may hold several floats. */
static unsigned float_traits(uint64_t right, uint64_t wrong, unsigned width, const Type *number) {
    unsigned traits = TRAIT_ZERO_SIGN | TRAIT_ONE_ULP, size = MIN_OF(number->bits, width);
    for (unsigned at = 0; at < width; at += size) {
        uint64_t a = bit_field(right, at, size), b = bit_field(wrong, at, size);
        if (a != b && (a | b) & low_mask(size - 1))
            traits &= ~(unsigned)TRAIT_ZERO_SIGN;
        if (a != b && a != b + 1 && b != a + 1)
            traits &= ~(unsigned)TRAIT_ONE_ULP;
    }
    return traits;
}

static bool is_untouched(const Sample *sample, OutputPosition at, uint64_t bits, unsigned width) {
    const Launch *launch = &sample->launch;
    return at.argument < launch->args.count &&
           !memcmp(launch->args.items[at.argument].bytes + (size_t)at.element * width / 8, &bits,
                   width / 8);
}

static unsigned element_traits(const Sample *sample, OutputPosition at, const Type *number) {
    const Launch *launch = &sample->launch;
    unsigned width = output_element_bits(launch, &sample->expected, at.argument);
    uint64_t right = output_bits(launch, &sample->expected, at);
    uint64_t wrong = output_bits(launch, &sample->actual, at);
    unsigned traits = (is_untouched(sample, at, wrong, width) ? TRAIT_STORE_MISSING : 0) |
                      (output_use(&sample->expected, at) == BYTE_UNTOUCHED ? TRAIT_STRAY_STORE : 0);
    if (!output_is_specified(launch, &sample->expected, at))
        return traits;
    if (number)
        return traits | float_traits(right, wrong, width, number);
    uint64_t distance = (wrong - right) & low_mask(width);
    return traits | (distance == 1 || distance == low_mask(width) ? TRAIT_OFF_BY_ONE : 0) |
           ((right ^ wrong) & low_mask(width / 2) ? 0 : TRAIT_HIGH_BITS) |
           ((right ^ wrong) >> width / 2 ? 0 : TRAIT_LOW_BITS);
}

static unsigned traits_of_wrong_sample(const Sample *sample, const Type *number) {
    const Launch *launch = &sample->launch;
    unsigned traits = TRAITS_END - 1;
    for (OutputPosition at = {0}; at.argument < sample->expected.buffer_count; at.argument++) {
        uint32_t length = output_length(launch, &sample->expected, at.argument);
        for (at.element = 0; at.element < length; at.element++)
            if (output_differs(launch, &sample->expected, &sample->actual, at))
                traits &= element_traits(sample, at, number);
    }
    return traits | (sample->has_nan ? TRAIT_NAN_ONLY : 0) |
           (sample->has_least ? TRAIT_LEAST_ONLY : 0);
}

static uint64_t actual_at_first_wrong(const Samples *samples, const Sample *sample) {
    return output_bits(&sample->launch, &sample->actual, samples->list.items[0].first_wrong);
}

/* What nearly all samples have, the wrong ones have too, and it is no cause. */
static bool is_nearly_all(uint32_t count, const Samples *samples) {
    return samples->list.count - count < MAX_OF(LEAST_SAMPLES, samples->list.count / 8);
}

static unsigned traits_of_values(const Samples *samples) {
    const Type *number = last_float(samples->suspects);
    unsigned common = TRAITS_END - 1, with_nan = 0, with_least = 0, fresh = 0, fresh_wrong = 0;
    bool is_constant = true;
    LIST_EACH(sample, &samples->list) {
        /* NaNs often show a second fault in the same code. */
        if (sample->is_wrong && (!sample->has_nan || samples->list.items[0].has_nan))
            common &= traits_of_wrong_sample(sample, number);
        with_nan += sample->has_nan;
        with_least += sample->has_least;
        is_constant &= actual_at_first_wrong(samples, sample) ==
                       actual_at_first_wrong(samples, samples->list.items);
        fresh += sample->is_fresh;
        fresh_wrong += sample->is_fresh && sample->is_wrong;
    }
    if (samples->list.count < LEAST_SAMPLES)
        return common & (TRAIT_ZERO_SIGN | TRAIT_ONE_ULP | TRAIT_STRAY_STORE);
    if (is_nearly_all(with_nan, samples))
        common &= ~(unsigned)TRAIT_NAN_ONLY;
    if (is_nearly_all(with_least, samples))
        common &= ~(unsigned)TRAIT_LEAST_ONLY;
    if (!samples_have_several_wrong_values(samples))
        common &= ~(unsigned)(TRAIT_OFF_BY_ONE | TRAIT_HIGH_BITS | TRAIT_LOW_BITS);
    if (common & TRAIT_OFF_BY_ONE)
        common &= ~(unsigned)TRAIT_LOW_BITS;
    return common | (is_constant ? TRAIT_CONSTANT : 0) |
           (fresh >= LEAST_SAMPLES && 4 * fresh_wrong >= 3 * fresh ? TRAIT_MOST_INPUTS : 0);
}

static bool try_other_junk(Arena *arena, const Samples *samples, unsigned *traits, Error *err) {
    const Sample *first = samples->list.items;
    for (uint64_t junk = 1; junk <= JUNK_SEEDS && !judge_uses_hardware(samples->code.judge);
         junk++) {
        Judgement judgement;
        if (!judge_rerun(&samples->code, arena, &first->launch, &first->expected, junk, &judgement,
                         err))
            return false;
        if (judgement.actual_hash != outputs_hash(&first->actual, &first->expected))
            *traits |= TRAIT_JUNK;
    }
    return true;
}

static bool try_one_thread(Arena *arena, const Samples *samples, unsigned *traits, Error *err) {
    uint32_t tries = 0;
    if (dim3_volume(samples->list.items[0].launch.block) == 1 ||
        samples->list.count < LEAST_SAMPLES)
        return true;
    LIST_EACH(sample, &samples->list) {
        if (!sample->is_wrong || tries == ONE_THREAD_TRIES)
            continue;
        /* A rare input is unlikely to reach the first lane by chance. */
        tries += sample->first_wrong.element == 0;
        Launch launch = sample->launch;
        launch.block = (Dim3){1, 1, 1};
        Sample alone;
        bool is_usable;
        if (!sample_run(samples, arena, &launch, &alone, &is_usable, err))
            return false;
        if (alone.is_wrong)
            return true;
    }
    if (2 * samples->wrong_count >= samples->list.count || tries == ONE_THREAD_TRIES)
        *traits |= TRAIT_NEEDS_LANES;
    return true;
}

bool traits_find(Arena *arena, const Samples *samples, unsigned *traits, Error *err) {
    *traits = 0;
    if (!samples->wrong_count)
        return true;
    *traits = traits_of_values(samples);
    if (!try_other_junk(arena, samples, traits, err) ||
        !try_one_thread(arena, samples, traits, err))
        return false;
    /* What junk happens to look like says nothing. */
    if (*traits & TRAIT_JUNK)
        *traits &= TRAIT_JUNK | TRAIT_NEEDS_LANES | TRAIT_STRAY_STORE;
    return true;
}
