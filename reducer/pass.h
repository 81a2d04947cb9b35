/* pass.h: a pass proposes edits of one kind, and applies them to a candidate.
 * The candidate may have had other edits already, so an edit finds its instruction by id, and
 * declines if that has gone. An edit need only keep the candidate well-formed: the driver removes
 * dead code, and discards the candidate unless it is smaller and the reference accepts it. */
#ifndef LANESMITH_REDUCER_PASS_H
#define LANESMITH_REDUCER_PASS_H
#include "reducer/state.h"

typedef struct Edit {
    uint32_t pass;
    uint32_t id;      /* of its instruction, or 0 */
    uint32_t variant; /* only edits of one variant are tried as a group */
    uint32_t index;   /* for the pass */
} Edit;

typedef struct ProposedEdit {
    Edit edit;
    uint32_t delay; /* in a large kernel, it waits as if it had failed so often */
} ProposedEdit;

typedef struct ProposedEdits {
    Arena *arena;
    uint32_t pass;
    LIST(ProposedEdit) list;
} ProposedEdits;

typedef enum PassKind {
    PASS_ON_CODE,
    PASS_ON_LAUNCH, /* applied after those, whose new arguments suit the old launch */
    PASS_ALONE,     /* its edits remake the whole kernel, and are never combined */
} PassKind;

typedef struct Pass {
    PassKind kind;
    /* One of these two: for the kernel, or for each instruction in turn. */
    void (*propose)(const ReduceState *state, ProposedEdits *out);
    void (*propose_for)(const ReduceState *state, const Graph *graph, uint32_t node,
                        ProposedEdits *out);
    /* `at` is the edit's instruction in the candidate, if it has one. */
    bool (*apply)(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at);
} Pass;

/* Each is a file in passes/, and has a place in the list in pass.c. */
extern const Pass dce_pass, extract_pass, slice_pass, to_output_pass, drop_pass, flatten_pass,
    inline_pass, promote_pass, to_input_pass, to_constant_pass, bypass_pass, narrow_pass,
    plain_pass, modifiers_pass, constants_pass, threads_pass, arguments_pass;

enum { DELAY_NONE, DELAY_SHORT, DELAY_LONG, DELAY_UNTIL_LAST = 6 };

void propose(ProposedEdits *out, uint32_t id, uint32_t variant, uint32_t index, uint32_t delay);
/* Every pass's proposals, those of one pass and variant together. */
ProposedEdits passes_propose(const ReduceState *state, Arena *arena);
const Pass *pass_of(const Edit *edit);
bool pass_apply(const ReduceState *state, const Edit *edit, Kernel *candidate);

/* What several passes need. */

/* Whether the node's results can be replaced by numbers that the reference saw. */
bool node_has_traced_results(const ReduceState *state, const Graph *graph, uint32_t node);
typedef Operand MakeValue(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at,
                          Operand result);
/* Removes the instruction, and gives each of its results a new value. */
void replace_results(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at,
                     MakeValue *make);
/* The last value that a thread got from the edit's instruction; NULL if none was exact. */
const Uint128 *last_traced(const ReduceState *state, const Edit *edit, uint32_t function,
                           uint32_t variable, uint32_t thread);
/* The same for the thread with the wrong output, or else for any. */
const Uint128 *typical_value(const ReduceState *state, const Edit *edit, uint32_t function,
                             uint32_t variable);

typedef enum Pruning {
    PRUNE_EFFECTS, /* all that has an effect, but no result that is read */
    PRUNE_OUTPUTS, /* only stores to buffers whose bytes nothing loads */
    PRUNING_COUNT
} Pruning;
void prune_effects(const ReduceState *state, Kernel *candidate, Pruning pruning,
                   bool keep_wrong_output);

#endif
