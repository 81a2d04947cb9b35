/* builds.h: the targets to judge a kernel on. Each field of a target comes from the first of these
 * that names it: the command line, the `lanesmith:` comment, the RUN lines, and the module.
 * IR whose pipeline none of them names is built both with and without opt. */
#ifndef LANESMITH_CLI_BUILDS_H
#define LANESMITH_CLI_BUILDS_H
#include "cli/judges.h"
#include "core/kernel_file/run_lines.h"

typedef LIST(ArchFamily) FamilyList;

/* All that asks for targets, apart from the module. */
typedef struct BuildRequest {
    JudgeSettings judges;  /* with those of the command line's targets that apply */
    const Target *comment; /* NULL if there is none */
    RunLines run_lines;
    bool is_source; /* CUDA or HIP, which is never built without opt unless that is asked for */
    bool is_read_for_each_family; /* IR that names none */
} BuildRequest;

typedef struct Builds {
    Target own; /* what the file alone asks for; of several, the one behind the first build */
    /* Spelled out, and each once. Those of the command line keep their places at the front. */
    TargetList targets;
    /* Those from this index on put opt before a RUN line's lone llc. Nobody asked for them, so
     * they count only where they alone show a fault. */
    uint32_t first_extra;
    /* Why these only stand in for what the RUN lines ask for; NULL if they do not. */
    const char *stand_in;
} Builds;

/* The families that the comment or else the RUN lines ask for; there may be none. */
FamilyList builds_own_families(Arena *arena, const BuildRequest *request);
FamilyList targets_families(Arena *arena, const TargetList *targets);
/* The kind of target that the file alone asks for. */
const TargetKind *builds_own_kind(const BuildRequest *request, const Module *module);
/* `notes` gets what the RUN lines ask for in vain. To learn that, it may open judges. */
Builds builds_choose(Arena *arena, const BuildRequest *request, const Module *module,
                     StringList *notes);

/* What `target` leaves out, it takes from `other`. */
Target target_completed(Target target, const Target *other);

#endif
