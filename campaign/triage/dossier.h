/* dossier.h: a divergence that awaits triage, and the filing of it under its cause.
 * Filing twice, as after a kill, changes nothing on disk; only the stats counts hits. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_DOSSIER_H
#define LANESMITH_CAMPAIGN_TRIAGE_DOSSIER_H
#include "campaign/store/finding.h"
#include "campaign/triage/sift.h"

typedef struct Dossier {
    const char *id, *folder; /* of its pending finding */
    StoredFinding stored;
    Bytes text;
    Grain grain;
    bool is_closed;
} Dossier;

/* Gives the cause its finding unless it has one. `kernel` is the smallest, and has been judged
 * alone. */
bool dossier_found_cause(const Causes *causes, const Dossier *dossier, const Cause *cause,
                         const Kernel *kernel, const Judgement *judgement, const Lesson *lesson,
                         Error *err);
/* Keeps another form of the cause, with its reduced kernel. */
bool cause_save_form(const Causes *causes, const Cause *cause, const Lesson *lesson, Bytes text,
                     Error *err);
/* Counts it as a hit of grain.cause, and keeps it as a sample if that has few. */
bool dossier_file(const Causes *causes, Dossier *dossier, Stats *stats, Error *err);
/* It showed no fault when it was judged alone. It may have needed its batch, its card or other
 * limits, so its folder is kept among the dismissed. */
bool dossier_dismiss(const Causes *causes, Dossier *dossier, const Judgement *judgement,
                     Stats *stats, Error *err);

#endif
