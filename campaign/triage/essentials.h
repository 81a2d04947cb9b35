/* essentials.h: find by experiment what a small kernel's bug needs of its instructions.
 * Each source operand is hidden in turn (see neutralise.h), and is essential if that fixes the
 * kernel. If none is, each instruction is replaced in turn. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_ESSENTIALS_H
#define LANESMITH_CAMPAIGN_TRIAGE_ESSENTIALS_H
#include "campaign/triage/neutralise.h"

enum { ESSENTIAL_MOST_SOURCES = 6 };

typedef struct NodeEssentials {
    uint32_t sources;  /* a bit for each one whose hiding fixes the kernel */
    bool was_replaced; /* not every instruction can be */
    bool replacing_fixes;
} NodeEssentials;

/* Of one function. */
typedef struct Essentials {
    const Graph *graph;
    const char *const *operations; /* by node, as in a MatchIndex */
    NodeEssentials *nodes;
} Essentials;

/* A kernel that shows a bug, and what the experiments find. */
typedef struct StudiedKernel {
    IndexedKernel indexed;
    Judgement judgement;
    Essentials *essentials; /* for each function */
} StudiedKernel;

/* The experiments on wrong code share one batch. A compiler that hangs gets none, since each could
 * take its whole time limit. */
bool essentials_find(Judge *judge, Arena *arena, StudiedKernel *kernels, uint32_t count,
                     Error *err);

/* For a kernel that may crash the compiler. nvcc and clang start too slowly for a short limit. */
static inline unsigned quick_build_flags(const Judge *judge) {
    return JUDGE_BUILD_ONLY | (judge_target(judge)->as_cxx ? 0 : JUDGE_QUICK);
}

/* Whether the link to `origin`, which is that source's, is essential. */
bool source_is_essential(const Essentials *essentials, uint32_t node, uint32_t source,
                         const Origin *origin);
/* The first instruction whose replacement fixes the kernel, or NO_INDEX. */
uint32_t essentials_first_wrong(const Essentials *essentials);
/* Moving data in and out is in every kernel, so it tells no cause from another. */
bool is_data_movement(const Graph *graph, uint32_t node);
/* Any loop or branch may need it. */
bool is_routine(const Graph *graph, uint32_t node);
/* The load whose result a store writes from that source, or NO_INDEX. */
uint32_t load_behind_store(const Graph *graph, uint32_t node, uint32_t source);

#endif
