/* source_review.h: whether a front end's output does what the source says, on one launch.
 * nvcc is held against clang's IR before any pass, which keeps the source's own rules. The two may
 * lawfully differ, so nvcc is blamed for certain only if its unoptimised build sides with clang.
 * clang's IR is the source's reference itself, so another front end can only cast doubt on it. */
#ifndef LANESMITH_ORACLE_JUDGE_SOURCE_REVIEW_H
#define LANESMITH_ORACLE_JUDGE_SOURCE_REVIEW_H
#include "oracle/judge/source_build.h"

typedef enum ReviewResult {
    REVIEW_PASSED,    /* nothing speaks against the tested build */
    REVIEW_UNDEFINED, /* the source breaks a rule of C++ */
    REVIEW_DIFFERS,   /* from `witness` */
    REVIEW_SKIPPED,   /* the launch is a guess, and the source is undefined on it */
} ReviewResult;

typedef struct Review {
    ReviewResult result;
    SourceBuild witness;
    Outcome expected;   /* the witness's; its detail names the source's lines */
    const char *caveat; /* why a difference does not prove the front end wrong; or NULL */
    const char *note;   /* what stood in for the reference, or that nothing did; or NULL */
    const char *doubt;  /* why a match is not whole, or undefined behaviour not the source's */
} Review;

typedef struct ReviewRequest {
    const SourceBuild *tested;
    uint32_t launch;
    const Outcome *outcome; /* of the tested build, in the reference */
    const Outcome *actual;  /* of its machine code; or NULL */
    bool never_skip;
} ReviewRequest;

bool source_review(const SourceCase *source, const ReviewRequest *request, Review *review,
                   Error *err);

#endif
