/* bug_signature.h: a signature says what a bug depends on. Its key names that in words, and decides
 * which cause a reduced kernel belongs to. Its pattern finds the same code in other kernels.
 * Signatures are stored as JSON, so that other workers need not derive them again. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_BUG_SIGNATURE_H
#define LANESMITH_CAMPAIGN_TRIAGE_BUG_SIGNATURE_H
#include "core/base/json.h"
#include "core/program/pattern.h"
#include "oracle/judge/judge.h"

typedef struct BugSignature {
    const char *key; /* such as "add, add .sat" */
    bool has_pattern;
    Pattern pattern;
} BugSignature;

/* A compiler's crash or hang has no pattern: its message is its key. */
BugSignature signature_of_failed_build(Arena *arena, const Judgement *judgement);
/* Adds to the key that the bug is in opt, or is unconfirmed. The same instructions can meet one bug
 * in opt and another in llc, and a wrong assumption of an emulator's must not hide either. */
BugSignature signature_qualify(Arena *arena, BugSignature signature, const Judgement *judgement);

json_t *signature_to_json(const BugSignature *signature);
/* False if it is malformed. */
bool signature_from_json(Arena *arena, const json_t *object, BugSignature *signature);

#endif
