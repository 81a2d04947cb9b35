/* lit_subject.h: the least that a lit test must run to show a bug, and on what input. */
#ifndef LANESMITH_CAMPAIGN_REPORT_LIT_SUBJECT_H
#define LANESMITH_CAMPAIGN_REPORT_LIT_SUBJECT_H
#include "reducer/localize/bisect/culprit.h"

enum { LIT_COMPILE_SECONDS = 600 };

typedef struct LitSubject {
    Pipeline pipeline; /* of opt, llc or both; empty if the bug cannot be theirs */
    Bytes input;
    Kernel kernel;    /* which says what the code should compute */
    Bytes last_input; /* of the last stage, where the code is wrong */
} LitSubject;

/* The stages with the bug, and their input as it is. Compiles nothing. */
LitSubject lit_subject_of(const Bug *bug);
/* Leaves opt only its culprit pass, and strips the input, as far as the bug still shows. */
bool lit_subject_narrow(const Bug *bug, Arena *arena, const Culprit *culprit, LitSubject *subject,
                        Error *err);

#endif
