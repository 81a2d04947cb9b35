#include "campaign/triage/similarity.h"

#include <math.h>
#include <string.h>

#include "reducer/localize/explain/mistake.h"
#include "runners/compilers/installed.h"
#include "runners/compilers/llvm.h"

/* `shared` is added in full for a symptom that one cause in twenty has. `differing` is taken off as
 * far as the symptoms differ, and `one_sided` if only one kernel has any.
 * docs/benchmarks.md says how they were fitted. */
static const struct {
    double shared, differing, one_sided;
} weights[ASPECT_COUNT] = {
    [ASPECT_KINDS] = {1.7, 0.1},
    [ASPECT_RARE_KINDS] = {1, 1.9},
    [ASPECT_OPCODES] = {0.8, 0.8},
    [ASPECT_MODIFIERS] = {0.5, 1.9},
    [ASPECT_TYPES] = {1.4, 0.5},
    [ASPECT_LINKS] = {0.9, 0.4},
    [ASPECT_SHAPE] = {0.8, 0},
    [ASPECT_CONSTANTS] = {0.3, 0.5},
    [ASPECT_FLOW] = {1.6, 0.2},
    [ASPECT_MISTAKE] = {0, 1.6},
    [ASPECT_MISTAKE_DETAIL] = {0.5, 1.4},
    [ASPECT_MISTAKE_IN_KIND] = {1, 0},
    [ASPECT_VALUES] = {0.3, 2, 1},
    [ASPECT_EXTENT] = {1, 0.6, 0.4},
    [ASPECT_ORIGIN] = {0.9, 0.6},
    [ASPECT_WRONG_OPCODE] = {1.1, 0.4},
    [ASPECT_WRONG_MODIFIERS] = {0.7, 0.2},
    [ASPECT_SLICE_OPCODES] = {0.6, 0.5},
    [ASPECT_SLICE_MODIFIERS] = {0.6, 1.2},
    [ASPECT_CAVEAT] = {2, 2},
    [ASPECT_MESSAGE] = {1.5, 0.5},
    [ASPECT_DIAGNOSTIC] = {12, 2},
    [ASPECT_CURES] = {1.9, 1.9, 0.8},
    [ASPECT_BROAD_CURES] = {0, 1.2},
};
static const double least_score = 1.8, least_similar_score = 1;

/* What else is taken off. */
static const struct {
    double unexplained; /* only one of the two plain kernels has its mistake explained */
    /* The kernel's mistake fits no form: for each that is explained, for each other, and in all. */
    double each_explained, each_unexplained, foreign_mistake;
    double foreign_operation; /* no form has the operation at fault, as far as that is rare */
    double share_for_effect;  /* of those for a foreign one, if the mistake may be a mere effect */
    double in_opt;            /* no machine code is compared, which leaves fewer ways to differ */
} penalties = {1.3, 3.2, 1.2, 5, 1.6, 0.3, 0.9};

/* Causes that are assumed besides those in hand, so that a few do not make all symptoms common. */
enum { UNSEEN_CAUSES = 20, RARE_IN = 20 };

/* How many causes have each symptom. */
typedef struct Census {
    Arena arena;
    Map counts[ASPECT_COUNT];
    uint32_t causes;
} Census;

static void count_cause(Census *census, const Cause *cause) {
    census->causes++;
    for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        Map own = {0};
        LIST_EACH(form, &cause->forms) {
            LIST_EACH(symptom, &form->symptoms.of[aspect]) {
                size_t length = strlen(*symptom);
                uint32_t count = 0;
                if (map_find(&own, *symptom, length, &count))
                    continue;
                map_put(&census->arena, &own, *symptom, length, 0);
                map_find(&census->counts[aspect], *symptom, length, &count);
                map_put(&census->arena, &census->counts[aspect], *symptom, length, count + 1);
            }
        }
    }
}

static double rarity(const Census *census, Aspect aspect, const char *symptom) {
    uint32_t count = 0;
    map_find(&census->counts[aspect], symptom, strlen(symptom), &count);
    return log((double)(census->causes + UNSEEN_CAUSES) / (count + 1)) / log(RARE_IN);
}

static bool is_explained(const Symptoms *symptoms) {
    return symptoms->of[ASPECT_MISTAKE].count &&
           !symptoms_have(symptoms, ASPECT_MISTAKE, SYMPTOM_NONE);
}

static bool mistakes_may_agree(const Symptoms *a, const Symptoms *b) {
    return symptoms_common(a, ASPECT_MISTAKE, b, ASPECT_POSSIBLE_MISTAKES) ||
           symptoms_common(b, ASPECT_MISTAKE, a, ASPECT_POSSIBLE_MISTAKES);
}

static double score_aspect(const Census *census, Aspect aspect, const Symptoms *a,
                           const Symptoms *b) {
    double shared = 0, all = 0, rarest = 0;
    LIST_EACH(symptom, &a->of[aspect]) {
        double own = rarity(census, aspect, *symptom);
        all += own;
        if (!symptoms_have(b, aspect, *symptom))
            continue;
        shared += 2 * own;
        rarest = string_equal(*symptom, SYMPTOM_NONE) ? rarest : MAX_OF(rarest, own);
    }
    LIST_EACH(symptom, &b->of[aspect]) {
        all += rarity(census, aspect, *symptom);
    }
    if (all == 0)
        return 0;
    if (!a->of[aspect].count || !b->of[aspect].count)
        return -weights[aspect].one_sided;
    return weights[aspect].shared * rarest * rarest -
           weights[aspect].differing * (1 - shared / all);
}

static double score_mistakes(const Census *census, const Symptoms *a, const Symptoms *b) {
    if (!symptoms_common(a, ASPECT_MISTAKE, b, ASPECT_MISTAKE) && mistakes_may_agree(a, b))
        return 0;
    if (is_explained(a) == is_explained(b))
        return score_aspect(census, ASPECT_MISTAKE, a, b);
    return symptoms_have(is_explained(a) ? b : a, ASPECT_MISTAKE, SYMPTOM_NONE)
               ? -penalties.unexplained
               : 0;
}

static double score_pair(const Census *census, const Symptoms *a, const Symptoms *b) {
    double score = 0;
    for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        score += aspect == ASPECT_MISTAKE ? score_mistakes(census, a, b)
                                          : score_aspect(census, aspect, a, b);
    return score;
}

/* Kernels that nothing tells apart have one cause, however little was observed of them. */
static bool are_identical(const Symptoms *a, const Symptoms *b) {
    uint32_t count = 0;
    for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        if (a->of[aspect].count != b->of[aspect].count)
            return false;
        for (uint32_t i = 0; i < a->of[aspect].count; i++, count++)
            if (!string_equal(a->of[aspect].items[i], b->of[aspect].items[i]))
                return false;
    }
    return count > 0;
}

/* One instruction, such as a dot product, may have several bugs. They differ in their mistakes. */
static double penalise_mistake(const Symptoms *own, const Cause *cause) {
    double penalty = 0;
    LIST_EACH(form, &cause->forms) {
        const Symptoms *other = &form->symptoms;
        if (symptoms_common(own, ASPECT_POSSIBLE_MISTAKES, other,
                            is_explained(other) ? ASPECT_MISTAKE : ASPECT_POSSIBLE_MISTAKES))
            return 0;
        if (other->of[ASPECT_MISTAKE].count)
            penalty += is_explained(other) ? penalties.each_explained : penalties.each_unexplained;
    }
    return is_explained(own) ? MIN_OF(penalty, penalties.foreign_mistake) : 0;
}

/* And one mistake, such as taking a value for uniform, may be made for several instructions. */
static double penalise_operation(const Census *census, const Symptoms *own, const Cause *cause) {
    const StringList *faulty = &own->of[ASPECT_FAULTY_KIND];
    LIST_EACH(form, &cause->forms) {
        if (symptoms_common(own, ASPECT_FAULTY_KIND, &form->symptoms, ASPECT_KINDS) ||
            symptoms_common(own, ASPECT_FAULTY_KIND, &form->symptoms, ASPECT_FAULTY_KIND))
            return 0;
    }
    double own_rarity = faulty->count ? rarity(census, ASPECT_KINDS, faulty->items[0]) : 0;
    return penalties.foreign_operation * own_rarity * own_rarity;
}

/* A consumer of any wrong value may seem to be dropped, or to give a constant. */
static double penalise(const Census *census, const BugSignature *signature, const Cause *cause) {
    const Symptoms *own = &signature->symptoms;
    bool is_in_opt = signature->stage && string_equal(signature->stage, opt_kind.name);
    bool may_be_effect = symptoms_have(own, ASPECT_MISTAKE, mistake_name(MISTAKE_DROPPED)) ||
                         symptoms_have(own, ASPECT_MISTAKE, mistake_name(MISTAKE_CONSTANT_RESULT));
    return (penalise_mistake(own, cause) + penalise_operation(census, own, cause)) *
               (may_be_effect ? penalties.share_for_effect : 1) +
           (is_in_opt ? penalties.in_opt : 0);
}

/* Wrong code may give a wrong value in one kernel, and trap or never end in the next. */
static Verdict kind_of_failure(Verdict verdict) {
    return verdict_blames_code(verdict) && verdict != VERDICT_ATOMICITY ? VERDICT_MISCOMPILE
                                                                        : verdict;
}

static bool outlives(const BugSignature *a, const BugSignature *b) {
    return a->newest_affected && b->fixed_in &&
           version_compare(a->newest_affected, b->fixed_in) >= 0;
}

/* Whether `b` has cures, and none of them cures `a`. */
static bool resists_cures(const BugSignature *a, const BugSignature *b) {
    LIST_EACH(cure, &b->symptoms.of[ASPECT_CURES]) {
        if (!symptoms_have(&a->symptoms, ASPECT_NOT_CURES, *cure))
            return false;
    }
    return b->symptoms.of[ASPECT_CURES].count > 0;
}

/* An unconfirmed result rests on something that a firm one does not, such as an emulator's
 * assumption. But the clause that disputes a bug also leaves some of its kernels unconfirmed. */
static bool differ_in_evidence(const BugSignature *own, const BugSignature *form) {
    return form->is_unconfirmed ? !own->is_unconfirmed : own->is_unconfirmed && !form->is_disputed;
}

static bool differ_in_faulty_pass(const Symptoms *a, const Symptoms *b) {
    return a->of[ASPECT_FAULTY_PASS].count && b->of[ASPECT_FAULTY_PASS].count &&
           !symptoms_common(a, ASPECT_FAULTY_PASS, b, ASPECT_FAULTY_PASS);
}

static bool share_faulty_pass(const Symptoms *a, const Symptoms *b) {
    const char *pass = symptoms_common(a, ASPECT_FAULTY_PASS, b, ASPECT_FAULTY_PASS);
    return pass && !string_equal(pass, SYMPTOM_NONE);
}

static bool is_ruled_out(const BugSignature *own, const BugSignature *form) {
    return form->is_outdated || kind_of_failure(own->verdict) != kind_of_failure(form->verdict) ||
           (own->stage && form->stage && !string_equal(own->stage, form->stage)) ||
           differ_in_faulty_pass(&own->symptoms, &form->symptoms) ||
           differ_in_evidence(own, form) || outlives(own, form) || outlives(form, own) ||
           resists_cures(own, form) || resists_cures(form, own);
}

const char *signature_identity(Arena *arena, const BugSignature *signature) {
    static const Aspect aspects[] = {ASPECT_KINDS,     ASPECT_MODIFIERS, ASPECT_TYPES,
                                     ASPECT_CONSTANTS, ASPECT_FLOW,      ASPECT_MISTAKE,
                                     ASPECT_VALUES,    ASPECT_MESSAGE,   ASPECT_CURES};
    const StringList *diagnostic = &signature->symptoms.of[ASPECT_DIAGNOSTIC];
    if (diagnostic->count)
        return diagnostic->items[0];
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(aspects); i++)
        symptoms_print(&signature->symptoms, aspects[i], &text);
    if (!text.size)
        return signature->title;
    text_append(&text, signature->stage ? signature->stage : "");
    return text_finish(&text, arena).data;
}

CauseMatch causes_match(const Causes *causes, const BugSignature *signature) {
    Census census = {0};
    LIST_EACH(cause, &causes->list) {
        count_cause(&census, *cause);
    }
    Cause *best = NULL;
    double best_score = -HUGE_VAL;
    LIST_EACH(cause, &causes->list) {
        double penalty = penalise(&census, signature, *cause);
        LIST_EACH(form, &(*cause)->forms) {
            if (is_ruled_out(signature, form))
                continue;
            double score = score_pair(&census, &signature->symptoms, &form->symptoms) - penalty;
            if (are_identical(&signature->symptoms, &form->symptoms))
                score = MAX_OF(score, least_score);
            /* A pass may have two bugs, so sharing it is enough only to be similar. */
            bool is_similar = score > least_similar_score ||
                              share_faulty_pass(&signature->symptoms, &form->symptoms);
            if (is_similar && score > best_score) {
                best = *cause;
                best_score = score;
            }
        }
    }
    arena_free(&census.arena);
    return best_score >= least_score ? (CauseMatch){.same = best} : (CauseMatch){.similar = best};
}
