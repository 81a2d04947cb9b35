/* causes.h: the causes that are known for one compiler and target: the entries of crashes/ that it
 * gets wrong, and the campaign's findings, whichever worker or shard filed them. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_CAUSES_H
#define LANESMITH_CAMPAIGN_TRIAGE_CAUSES_H
#include "campaign/run/job.h"
#include "campaign/triage/learn.h"

typedef struct Cause {
    const char *id;    /* of its finding, which an entry of crashes/ gets with its first hit */
    const char *known; /* that entry, as TARGET/NAME.EXT, or its path under --known; else NULL */
    const char *known_path; /* and its file */
    StringList keys;
    PatternList patterns; /* one for each form in which it has been met */
    PatternList rare;     /* those, merged, that few instructions match, and so can stand for it */
    uint64_t sightings;   /* of those in some random kernels */
    uint64_t hits;        /* that this job has filed */
} Cause;

typedef struct Causes {
    Arena *arena;
    const Workbench *bench;
    Judge *judge;
    LIST(Cause *) list;
    LIST(MatchIndex) samples; /* random kernels */
    uint64_t sample_instructions;
} Causes;

bool causes_load(Arena *arena, const Workbench *bench, Judge *judge, Causes *causes, Error *err);
/* NULL if no cause has that key. */
Cause *causes_find(const Causes *causes, const char *key);
Cause *causes_add(Causes *causes, Verdict verdict, const char *key);
/* False if the cause has that lesson already, or enough of them. */
bool cause_add_lesson(Causes *causes, Cause *cause, const Lesson *lesson);

/* Reduction shrinks constants, so that every hit of a cause may end with the same ones. If the
 * kernel as generated has the pattern only with others, the lesson takes any constant. */
Lesson lesson_fit(const Causes *causes, Lesson lesson, const MatchIndex *generated);
/* The same instructions can meet one bug in opt and another in llc, and a doubt of the emulator's
 * must not hide either. */
Lesson lesson_qualify(Arena *arena, Lesson lesson, const Judgement *judgement);
/* A compiler's own failure has no pattern: its message is its key. */
Lesson lesson_of_failed_build(Arena *arena, const Judgement *judgement);

#endif
