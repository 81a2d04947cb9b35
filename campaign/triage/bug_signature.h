/* bug_signature.h: a signature is what triage knows of one reduced kernel's bug. Its symptoms
 * decide which cause the kernel belongs to (similarity.h). Its pattern finds the same code in other
 * kernels. Signatures are stored as JSON, so that other workers need not derive them again. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_BUG_SIGNATURE_H
#define LANESMITH_CAMPAIGN_TRIAGE_BUG_SIGNATURE_H
#include "campaign/triage/symptoms.h"
#include "core/program/pattern.h"
#include "oracle/judge/verdict.h"

/* Raise it when symptoms change their words. Stored signatures are then derived again. */
enum { SIGNATURE_REVISION = 1 };

typedef struct BugSignature {
    const char *title; /* such as "max.f32 with 0 is dropped" */
    bool has_pattern;
    Pattern pattern;
    bool is_outdated; /* it was stored by another revision, so only the above count */
    Verdict verdict;
    const char *stage; /* at fault; or NULL */
    bool is_unconfirmed;
    bool is_disputed;        /* it is a known entry that a vendor could deny */
    const char *instruction; /* the first wrong one of the machine code, as listed; or NULL */
    Symptoms symptoms;
    /* The newest version that is known to show it, and the next one that does not. Or NULL. */
    const char *newest_affected, *fixed_in;
} BugSignature;

json_t *signature_to_json(const BugSignature *signature);
/* Only the title and the pattern. */
json_t *signature_pattern_json(const BugSignature *signature);
/* False if it is malformed. */
bool signature_from_json(Arena *arena, const json_t *object, BugSignature *signature);

#endif
