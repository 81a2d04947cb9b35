/* wide_negation.h: the edit for a PTX negation that is done in more bits than its type has. It then
 * does not wrap for the least integer, which shows in the instruction that reads it. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_WIDE_NEGATION_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_WIDE_NEGATION_H
#include "reducer/localize/explain/search.h"

/* The suspect is the reader. */
void wide_negation_try(Search *search, const Suspect *suspect);

#endif
