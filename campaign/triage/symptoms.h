/* symptoms.h: a symptom is one observation about a bug, in words, such as the opcode of its first
 * wrong machine instruction. Kernels with one cause tend to share their symptoms. An aspect with no
 * symptoms could not be observed. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_SYMPTOMS_H
#define LANESMITH_CAMPAIGN_TRIAGE_SYMPTOMS_H
#include "core/base/json.h"
#include "core/base/list.h"

typedef enum Aspect {
    /* What the bug needs of the kernel. */
    ASPECT_KINDS,      /* of the essential operations */
    ASPECT_RARE_KINDS, /* those that are not routine, in a kernel that is not plain */
    ASPECT_OPCODES,
    ASPECT_MODIFIERS, /* those that change what an operation means, such as .sat */
    ASPECT_TYPES,
    ASPECT_LINKS, /* which kind feeds which */
    ASPECT_SHAPE, /* the kinds, the modifiers and the links between operations, as one symptom */
    ASPECT_CONSTANTS,
    ASPECT_FLOW,
    /* What the compiler did. */
    ASPECT_MISTAKE, /* what the code computes instead: see explain.h */
    ASPECT_MISTAKE_DETAIL,
    ASPECT_POSSIBLE_MISTAKES, /* all that fit */
    ASPECT_FAULTY_KIND,       /* of the operation that has the mistake */
    ASPECT_MISTAKE_IN_KIND,   /* the mistake, alone and with that kind */
    ASPECT_VALUES,            /* what sets the wrong values apart, such as the sign of a zero */
    ASPECT_EXTENT,            /* which bits and how many inputs are wrong */
    ASPECT_ORIGIN,            /* how the first wrong value arises: see wrong_value.h */
    ASPECT_WRONG_OPCODE,      /* of the first wrong machine instruction */
    ASPECT_WRONG_MODIFIERS,
    ASPECT_SLICE_OPCODES, /* of the machine instructions that feed the wrong output */
    ASPECT_SLICE_MODIFIERS,
    ASPECT_FAULTY_PASS, /* the pass of llc after which the IR is wrong */
    ASPECT_CAVEAT,      /* why the evidence is unconfirmed */
    ASPECT_MESSAGE,     /* of a compiler that crashed or hung */
    ASPECT_DIAGNOSTIC,  /* the same, if it says more than where the compiler died */
    /* What makes it right. */
    ASPECT_CURES, /* narrow ones: see cures.h */
    ASPECT_BROAD_CURES,
    ASPECT_NOT_CURES, /* that were tried */
    ASPECT_COUNT
} Aspect;

/* For an aspect that was observed, and is as in most kernels. Sharing this says nothing. */
#define SYMPTOM_NONE "none"

/* Each list is sorted, and has no repeats. Zeroed, it is empty. */
typedef struct Symptoms {
    StringList of[ASPECT_COUNT];
} Symptoms;

/* Keeps a copy of the words. */
PRINTF_LIKE(4, 5)
void symptoms_add(Arena *arena, Symptoms *symptoms, Aspect aspect, const char *format, ...);
bool symptoms_have(const Symptoms *symptoms, Aspect aspect, const char *symptom);
/* One that `a` has in its aspect and `b` in its own, or NULL. */
const char *symptoms_common(const Symptoms *a, Aspect of_a, const Symptoms *b, Aspect of_b);

/* Appends those of one aspect, each with a semicolon. */
void symptoms_print(const Symptoms *symptoms, Aspect aspect, Text *out);

json_t *symptoms_to_json(const Symptoms *symptoms);
/* What is missing or malformed gives none. */
Symptoms symptoms_from_json(Arena *arena, const json_t *object);

#endif
