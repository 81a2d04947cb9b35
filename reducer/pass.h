/* pass.h: a pass proposes edits of one kind, and applies them to a draft.
 * A draft is a copy of the subject that may have had other edits, so an edit finds its
 * instruction by line and declines if it has gone. The driver sweeps the draft, and discards it
 * unless it is smaller and the reference accepts it. So an edit need only keep it well-formed. */
#ifndef LANESMITH_REDUCER_PASS_H
#define LANESMITH_REDUCER_PASS_H
#include "reducer/state.h"

typedef struct Edit {
    uint32_t pass;
    uint32_t line;    /* of its instruction, or 0 */
    uint32_t variant; /* only edits of one variant are tried as a group */
    uint32_t index;   /* for the pass */
} Edit;

typedef struct Proposal {
    Edit edit;
    uint32_t delay; /* in a large kernel, it waits as if it had failed so often */
} Proposal;

typedef struct Proposals {
    Arena *arena;
    uint32_t pass;
    LIST(Proposal) list;
} Proposals;

typedef enum PassKind {
    PASS_ON_CODE,
    PASS_ON_LAUNCH, /* applied after those, whose new arguments suit the old launch */
    PASS_ALONE,     /* its edits remake the whole kernel, and are never combined */
} PassKind;

typedef struct Pass {
    PassKind kind;
    /* One of these two: for the kernel, or for each instruction in turn. */
    void (*propose)(const ReduceState *subject, Proposals *out);
    void (*propose_for)(const ReduceState *subject, const Graph *graph, uint32_t node,
                        Proposals *out);
    /* `at` is the edit's instruction in the draft, if it has one. */
    bool (*apply)(const ReduceState *subject, const Edit *edit, Kernel *draft, Cursor *at);
} Pass;

extern const Pass dce_pass, extract_pass, slice_pass, expose_pass, drop_pass, flatten_pass,
    inline_pass, feed_pass, freeze_pass, bypass_pass, narrow_pass, modifiers_pass, constants_pass,
    threads_pass, arguments_pass;

enum { DELAY_NONE, DELAY_SHORT, DELAY_LONG, DELAY_UNTIL_LAST = 6 };

void propose(Proposals *out, uint32_t line, uint32_t variant, uint32_t index, uint32_t delay);
/* Every pass's proposals, those of one pass and variant together. */
Proposals passes_propose(const ReduceState *subject, Arena *arena);
const Pass *pass_of(const Edit *edit);
bool pass_apply(const ReduceState *subject, const Edit *edit, Kernel *draft);

/* What several passes need. */

/* Whether the node's results can be replaced by numbers that the reference saw. */
bool node_has_seen_results(const ReduceState *subject, const Graph *graph, uint32_t node);
typedef Operand MakeValue(const ReduceState *subject, const Edit *edit, Kernel *draft, Cursor *at,
                          Operand result);
/* Removes the instruction, and gives each of its results a new value. */
void replace_results(const ReduceState *subject, const Edit *edit, Kernel *draft, Cursor *at,
                     MakeValue *make);
/* The last value that a thread got from the edit's instruction; NULL if none was exact. */
const Uint128 *last_seen(const ReduceState *subject, const Edit *edit, uint32_t function,
                         uint32_t variable, uint32_t thread);
/* The same for the thread with the wrong output, or else for any. */
const Uint128 *typical_value(const ReduceState *subject, const Edit *edit, uint32_t function,
                             uint32_t variable);

typedef enum Pruning {
    PRUNE_EFFECTS, /* all that has an effect, but no result that is read */
    PRUNE_OUTPUTS, /* only stores to buffers whose bytes nothing loads */
    PRUNING_COUNT
} Pruning;
void prune_effects(const ReduceState *subject, Kernel *draft, Pruning pruning,
                   bool keep_wrong_output);

#endif
