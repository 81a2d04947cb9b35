#include "reducer/localize/explain/match.h"

enum {
    TELLING_TRANSITIONS = 4, /* from one bit of a value to the next */
    TELLING_SAMPLES = 16,
    SHORT_KERNEL = 16, /* suspects */
};

bool bits_are_telling(uint64_t bits, unsigned width) {
    return count_ones((bits ^ bits >> 1) & low_mask(width - 1)) >= TELLING_TRANSITIONS;
}

static uint64_t bits_at(const Sample *sample, const Outcome *outcome, OutputPosition at) {
    return output_bits(&sample->launch, outcome, at);
}

/* Whether the code gives a value that an edit could hardly hit by accident. */
static bool has_telling_value(const Samples *samples) {
    LIST_EACH(sample, &samples->list) {
        if (!sample->is_wrong)
            continue;
        OutputPosition at = sample->first_wrong;
        unsigned width = output_element_bits(&sample->launch, &sample->expected, at.argument);
        uint64_t wrong = bits_at(sample, &sample->actual, at);
        if (bits_are_telling(wrong, width) &&
            bits_are_telling(wrong ^ bits_at(sample, &sample->expected, at), width))
            return true;
    }
    return false;
}

static bool result_varies(const Samples *samples) {
    const Sample *first = samples->list.items;
    OutputPosition at = first->first_wrong;
    LIST_EACH(sample, &samples->list) {
        if (bits_at(sample, &sample->expected, at) != bits_at(first, &first->expected, at) ||
            bits_at(sample, &sample->actual, at) != bits_at(first, &first->actual, at))
            return true;
    }
    return false;
}

/* Among such edits, some will give almost any function whose result is one bit. */
static bool is_arbitrary(MistakeKind mistake) {
    return mistake == MISTAKE_OTHER_OPCODE || mistake == MISTAKE_OTHER_MODIFIER ||
           mistake == MISTAKE_OPERANDS_SWAPPED || mistake == MISTAKE_NEGATED ||
           mistake == MISTAKE_INVERTED;
}

static bool claims_width(MistakeKind mistake) {
    return mistake == MISTAKE_OTHER_WIDTH || mistake == MISTAKE_TRUNCATED ||
           mistake == MISTAKE_SIGN_EXTENDED;
}

/* Hundreds of edits are tried, so some would give one plain value, such as 0, by chance. */
bool match_is_beyond_chance(const Match *match, const Samples *samples) {
    const Suspects *suspects = samples->suspects;
    MistakeKind mistake = match->claim.mistake;
    bool has_many_samples = samples->list.count >= TELLING_SAMPLES;
    if (mistake == MISTAKE_CARRY_FIXED)
        return has_many_samples &&
               (samples_vary_before(samples, match->suspect) || result_varies(samples));
    /* If its right result is constant too, and only feeds other work, many constants would do. */
    if (mistake == MISTAKE_CONSTANT_RESULT)
        return has_many_samples && !match->overreaches &&
               (samples_vary_at(samples, match->suspect->instr->id) || !result_varies(samples));
    if (mistake == MISTAKE_FUSED && !match->is_bounded)
        return false;
    bool is_reached = samples_reach(samples, match->suspect);
    if (is_reached && samples_have_several_wrong_values(samples))
        return true;
    if (match->fit == FIT_SOME_PATHS)
        return false;
    /* Whatever clears some high bits of one value looks like a narrower width. */
    if (claims_width(mistake) && !(has_many_samples && result_varies(samples)))
        return false;
    /* A long kernel makes an intricate value even of one wrong bit. */
    if (match->is_telling && has_telling_value(samples) && suspects->list.count <= SHORT_KERNEL)
        return true;
    /* Past a branch, the other samples may all have gone another way. */
    return is_reached && has_many_samples && !suspects->has_branches && !is_arbitrary(mistake) &&
           (mistake == MISTAKE_MINUS_ZERO_LOST || result_varies(samples));
}

enum { RANK_KEYS = 9 };

/* The lower, the better. A load or store is blamed only if nothing else fits. An edit that changes
 * more than it must comes after one that does not, and what computes comes before what only carries
 * a value. Then a producer comes before its consumer; but a constant implies constants after it, so
 * the last operation that combines values is taken.
 */
static void rank(const Match *match, uint32_t keys[RANK_KEYS]) {
    const Suspect *suspect = match->suspect;
    bool is_constant = match->claim.mistake == MISTAKE_CONSTANT_RESULT;
    bool combines = suspect->sources.count > 1;
    *keys++ = match->may_be_chance;
    *keys++ = match->fit;
    *keys++ = suspect->role == ROLE_LOAD || suspect->role == ROLE_STORE;
    *keys++ = match->claim.mistake;
    *keys++ = match->is_vague;
    *keys++ = match->overreaches;
    *keys++ = suspect->role;
    *keys++ = is_constant && !combines;
    *keys = is_constant && combines ? ~suspect->instr->id : suspect->instr->id;
}

bool match_is_better(const Match *a, const Match *b) {
    uint32_t ours[RANK_KEYS], theirs[RANK_KEYS];
    rank(a, ours);
    rank(b, theirs);
    size_t i = 0;
    while (i + 1 < RANK_KEYS && ours[i] == theirs[i])
        i++;
    return ours[i] < theirs[i];
}

/* Nearly any mistake that changes a value in this way can be told so, at either end of the value.
 */
static bool only_changes_value(MistakeKind mistake) {
    return claims_width(mistake) || mistake == MISTAKE_NEGATED || mistake == MISTAKE_INVERTED ||
           mistake == MISTAKE_NAN_AS_ZERO || mistake == MISTAKE_FLUSHED;
}

static bool gives_one_bit(const Suspect *suspect) {
    return suspect && suspect->type && type_scalar(suspect->type)->bits == 1;
}

/* Many mistakes in the instructions around it would look the same. */
static bool is_mere_effect(const Match *match) {
    const Suspect *suspect = match->suspect;
    MistakeKind mistake = match->claim.mistake;
    return match->claim.is_effect || suspect->role == ROLE_STORE ||
           (is_arbitrary(mistake) && (gives_one_bit(suspect) || gives_one_bit(suspect->consumer)));
}

static bool has_other_candidates(const Suspects *suspects, const Suspect *suspect) {
    LIST_EACH(other, &suspects->list) {
        if (other != suspect && (other->role == ROLE_COMPUTE || other->role == ROLE_CAST))
            return true;
    }
    return suspects->has_branches;
}

static bool is_rival(const Match *other, const Match *best) {
    MistakeKind ours = best->claim.mistake, theirs = other->claim.mistake;
    if (other->may_be_chance || other->fit != best->fit || other->suspect == best->suspect ||
        other->suspect->role == ROLE_STORE)
        return false;
    /* A flag is given to all before the suspect, so each later suspect repeats the edit. */
    if (ours == MISTAKE_FUSED)
        return theirs != MISTAKE_FUSED;
    /* A missing instruction is no more particular a mistake than a changed value. */
    return ours == MISTAKE_DROPPED || ours == MISTAKE_MASK_LOST || only_changes_value(ours) ||
           !only_changes_value(theirs);
}

bool matches_are_ambiguous(const MatchList *matches, const Suspects *suspects) {
    const Match *best = matches->items;
    if (!has_other_candidates(suspects, best->suspect))
        return false;
    LIST_EACH(other, matches) {
        if (is_rival(other, best))
            return true;
    }
    return is_mere_effect(best);
}
