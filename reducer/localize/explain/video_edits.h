/* video_edits.h: mistakes in the last step of PTX's scalar video instructions, which saturates the
 * result, and merges it into the third operand or compares it with that. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_VIDEO_EDITS_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_VIDEO_EDITS_H
#include "reducer/localize/explain/search.h"

/* Does nothing for any other instruction. */
void video_edits_try(Search *search, const Suspect *suspect);

#endif
