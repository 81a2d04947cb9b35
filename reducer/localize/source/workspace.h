/* workspace.h: a private, writable stand-in for the user's tree, which is itself never written.
 * Opening one makes it the current folder. A mounted one is at the tree's own path, for this
 * process and its descendants only, so builds that hold absolute paths work in it too. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_WORKSPACE_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_WORKSPACE_H
#include "core/base/error.h"
#include "core/base/text.h"

typedef enum Isolation {
    ISOLATION_AUTO,    /* the first of these that the system permits */
    ISOLATION_OVERLAY, /* mounted; only what changes is copied */
    ISOLATION_BIND,    /* a whole copy, mounted */
    ISOLATION_COPY,    /* a whole copy, at another path */
    ISOLATION_COUNT,
} Isolation;

extern const char *const isolation_names[ISOLATION_COUNT];

typedef struct Workspace {
    Isolation isolation;
    const char *tree;    /* the user's */
    const char *root;    /* where the stand-in is */
    const char *scratch; /* what closing removes */
    bool is_mounted;
} Workspace;

/* `tree` and `folder` are absolute, and nobody else uses `folder`, which is outside the tree.
 * The process must have one thread. Close the workspace even on failure. */
bool workspace_open(Arena *arena, const char *tree, const char *folder, Isolation wanted,
                    Workspace *workspace, Error *err);
void workspace_close(Workspace *workspace);
/* Overwrites a file, and makes it newer than all that was built. `path` has no links. */
bool workspace_write(const Workspace *workspace, const char *path, Bytes contents, Error *err);

#endif
