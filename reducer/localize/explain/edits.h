/* edits.h: the edits that stand for a compiler's mistakes, in either language. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_EDITS_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_EDITS_H
#include "reducer/localize/explain/search.h"

/* Tries each on each suspect, the likelier ones first, until the search is spent. */
void edits_try_all(Search *search);

#endif
