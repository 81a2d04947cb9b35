/* code_symptoms.h: the symptoms that a bug has by what the compiler did. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_CODE_SYMPTOMS_H
#define LANESMITH_CAMPAIGN_TRIAGE_CODE_SYMPTOMS_H
#include "campaign/triage/symptoms.h"
#include "reducer/localize/bisect/cures.h"
#include "reducer/localize/explain/explain.h"
#include "reducer/localize/trace/wrong_value.h"

void symptoms_add_origin(Arena *arena, Symptoms *symptoms, const WrongValue *wrong);
void symptoms_add_slice(Arena *arena, Symptoms *symptoms, const WrongValue *wrong);
/* After the kernel's own symptoms. */
void symptoms_add_explanation(Arena *arena, Symptoms *symptoms, const Explanation *explanation);
void symptoms_add_cures(Arena *arena, Symptoms *symptoms, const Cures *cures);
/* `message` is a crash_signature. */
void symptoms_add_message(Arena *arena, Symptoms *symptoms, const char *message);

#endif
