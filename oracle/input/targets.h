/* targets.h: choose the targets to judge a kernel on.
 * Each field of a target comes from the first of these that names it: the command line, the
 * `lanesmith:` comment, the RUN lines, and the module. IR whose pipeline none of them names is
 * built both with and without opt. */
#ifndef LANESMITH_ORACLE_INPUT_TARGETS_H
#define LANESMITH_ORACLE_INPUT_TARGETS_H
#include "core/kernel_file/run_lines.h"
#include "oracle/judge/pool.h"

typedef LIST(ArchFamily) FamilyList;

/* All that asks for targets, apart from the module. */
typedef struct TargetRequest {
    JudgeSettings judges;  /* with those of the command line's targets that apply */
    const Target *comment; /* NULL if there is none */
    RunLines run_lines;
    bool is_source; /* CUDA or HIP, which is never built without opt unless that is asked for */
    bool is_read_for_each_family; /* IR that names no family, and several are wanted */
} TargetRequest;

typedef struct TargetChoice {
    Target own; /* what the file alone asks for; of several, the one behind the first build */
    /* With every field spelled out. The command line's keep their places at the front, and the
     * rest repeat none. */
    TargetList builds;
    /* The builds from this index on are extras: they run opt first where a RUN line runs only llc.
     * Nobody asked for them, so they count only if no other build shows a bug. */
    uint32_t first_extra;
    /* If no RUN line can be followed, the reason; the builds then only stand in. Else NULL. */
    const char *stand_in;
} TargetChoice;

/* The families that the comment or else the RUN lines ask for; there may be none. */
FamilyList target_request_families(Arena *arena, const TargetRequest *request);
/* The kind of target that the file alone asks for. */
const TargetKind *target_request_kind(const TargetRequest *request, const Module *module);
/* `notes` gets the RUN lines and flags that are left out. To learn which, it may open judges. */
TargetChoice targets_choose(Arena *arena, const TargetRequest *request, const Module *module,
                            StringList *notes);

FamilyList targets_families(Arena *arena, const TargetList *targets);
/* What `target` leaves out, it takes from `other`. */
Target target_completed(Target target, const Target *other);

#endif
