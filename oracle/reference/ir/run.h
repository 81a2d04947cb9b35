/* run.h: the state of one run of the IR reference, and its parts. Private to it.
 * The functions that the kernel can reach are decoded once into Ops, one for each instruction. A
 * thread is a stack of Frames, each holding one IrValue for every element of every variable. A
 * function that returns false has stopped the machine. */
#ifndef LANESMITH_ORACLE_REFERENCE_IR_RUN_H
#define LANESMITH_ORACLE_REFERENCE_IR_RUN_H
#include "core/base/map.h"
#include "core/exec/memory.h"
#include "core/ir/eval.h"
#include "core/ir/layout.h"
#include "core/program/library.h"
#include "oracle/reference/ptx_fragment.h"

/* For Outcome.bulk_steps. A byte counts as an element. */
enum { ELEMENTS_PER_STEP = 4 };

/* Where an operand's elements are. */
typedef struct Location {
    const IrValue *constant; /* NULL: in the frame, from `slot` on */
    uint32_t slot, count;
} Location;

/* One index of a getelementptr. */
typedef struct AddressTerm {
    uint64_t size; /* what the index is multiplied by, or a field's offset */
    uint32_t width;
    bool is_field;
} AddressTerm;

typedef struct Code Code;
typedef struct InlinePtx InlinePtx;

typedef struct Op {
    IrAction action;
    uint32_t result; /* its slot */
    Location *sources;
    uint32_t source_count;
    uint32_t block;
    bool has_promises;       /* about its result */
    bool loses_derivations;  /* see derivations.c */
    bool starts_dead;        /* an alloca that waits for llvm.lifetime.start */
    uint32_t incoming;       /* the slot where a branch leaves a phi's next value */
    const char *unsupported; /* what it needs that is not modelled, or NULL */
    AddressTerm *terms;
    InlinePtx *ptx;         /* of a call that the PTX reference runs */
    Code *expansion;        /* of a call of AMD assembly: the function that stands for it */
    struct Op *equivalent;  /* of a buffer access: the plain one, made on first use */
    MemoryRequest *request; /* of a load or a store, made on first use */
    IrStep step;
} Op;

typedef struct Frame Frame;
typedef struct BlockPlace BlockPlace;

/* A function, decoded. */
struct Code {
    const Function *function;
    const Module *module; /* the run's, or an expansion's own */
    uint32_t index;
    Op *ops;                /* NULL if it has no body or is not reached */
    uint32_t *block_starts; /* indices of `ops` */
    BlockPlace *places;     /* of its blocks among its loops, if lanes may meet in it; else NULL */
    Location *variables;
    uint32_t slot_count;
    Frame *spare_frames;
};

struct Frame {
    Code *code;
    Frame *caller; /* or the next spare frame */
    Op *next;
    IrValue *values;
    IndexList objects;          /* its stack slots */
    uint64_t alloca_bytes;      /* of those and its callers', with room to align each */
    IrValue variable_arguments; /* their address, in a variadic function */
    uint32_t depth;
    uint32_t restriction_count; /* of the thread's, those of this call and its callers */
};

typedef struct Restriction Restriction;
typedef LIST(Restriction *) RestrictionList;

typedef struct ThreadState {
    Frame *frame;
    Op *waiting;
    bool awaits_store;      /* to LDS, since its last s.waitcnt for those */
    bool clamps_overflow;   /* as in IrEnvironment */
    bool is_in_ptx;         /* part of the way through inline PTX */
    IndexList dead_objects; /* stack slots outside their lifetimes */
    RestrictionList restrictions;
} ThreadState;

/* A constant that holds the address of a global: a symbol, or after those a function. */
typedef struct Relocation {
    IrValue *value;
    uint32_t global, width;
    int64_t offset;
} Relocation;

typedef struct DerivedFloat {
    IrValue value;
    uint32_t thread;
    bool is_negated; /* against its key */
} DerivedFloat;

/* The running block's floats that a compiler may still rewrite, once their bits are floats again.
 */
typedef struct Derivations {
    Arena *arena;
    LIST(DerivedFloat) floats;
    Map by_address, by_value;
} Derivations;

typedef struct Run {
    Arena arena;
    const Module *module;
    ArchFamily family;
    const ReferenceOptions *options;
    Machine *machine;
    Thread *thread; /* the current one, which `env` also names */
    IrEnvironment env;
    Code *functions, *kernel;
    IndexList reached; /* globals */
    bool *is_reached;
    IrValue *addresses; /* of the globals */
    LIST(Relocation) relocations;
    IrValue launch_pointers[IR_KERNEL_ARGUMENTS + 1];
    Location *arguments;
    Arena *block_arena;
    Derivations derivations;
    RestrictionList kernel_restrictions; /* which a GPU's threads share */
    IrWarp *warp;
    KnownRaces known_races;  /* as in MachineOptions */
    PtxFragments *fragments; /* NULL unless the kernel has inline PTX */
    bool has_waited;         /* at an s.waitcnt */
    uint64_t frame_bytes, bulk_bytes, vector_steps;
} Run;

static inline ThreadState *run_thread(const Run *run) {
    return run->env.thread->state;
}
static inline const IrValue *frame_values(const Frame *frame, const Location *location) {
    return location->constant ? location->constant : frame->values + location->slot;
}
static inline IrValue *param_values(const Frame *frame, const Param *param) {
    return frame->values + frame->code->variables[param->value.index].slot;
}
/* Points the op's step at its sources and results in `frame`. */
static inline void bind_step(Op *op, const Frame *frame) {
    for (uint32_t i = 0; i < op->step.source_count; i++)
        op->step.sources[i] = frame_values(frame, &op->sources[i]);
    op->step.results = frame->values + op->result;
}

/* decode.c: decodes the kernel and all that it can reach. */
void ir_decode_reachable(Run *run, uint32_t kernel);
void ir_reach_global(Run *run, uint32_t global);

/* globals.c */
/* Fills `values` with a constant's elements. Returns what is not modelled, or NULL. */
const char *ir_flatten_constant(Run *run, const Operand *constant, IrValue *values);
void ir_reach_initialiser(Run *run, const Operand *initialiser);
void ir_create_globals(Run *run);
void ir_create_shared_globals(Run *run);
IrValue ir_launch_pointer(Run *run, uint32_t which);
/* The space that memory.h keeps such objects in. */
Space ir_object_space(const Run *run, Space space);

/* transfer.c: values of any type, to and from checked memory. */
/* Both return the number of elements. */
uint32_t ir_memory_read(const Run *run, MemoryRef ref, size_t offset, const Type *type,
                        IrValue *values);
uint32_t ir_memory_write(const Run *run, MemoryRef ref, size_t offset, const Type *type,
                         const IrValue *values);
void ir_fill_bytes(MemoryRef ref, size_t offset, size_t size, const IrValue *byte);
void ir_copy_bytes(MemoryRef to, MemoryRef from, size_t size, bool backwards);

/* derivations.c */
void ir_remember_stored(Run *run, uint64_t address, const IrShape *shape, const IrValue *value);
void ir_recall_loaded(const Run *run, uint64_t address, const IrShape *shape, IrValue *value);
/* Whether a compiler may drop the instruction, though its result has no derivation. */
bool ir_loses_derivations(const Instr *instr);
/* For such a step, once it is evaluated. */
void ir_carry_derivations(Run *run, const IrStep *step);

/* noalias.c */
/* For a frame that has just been given its parameters. */
void ir_add_restrictions(Run *run, Frame *frame);
bool ir_check_restrictions(Run *run, const MemoryRequest *request);
/* For an evaluated step whose result is an address that has lost its bases. */
void ir_inherit_bases(const IrStep *step);

/* promise.c */
/* Turns the elements that break a promise into poison, and checks noundef. */
bool ir_keep_promises(const Run *run, const Param *promises, IrValue *values, uint32_t line);
/* Applies an instruction's promises to its result, and reports that to the observer. */
bool ir_finish_op(const Run *run, const Op *op, const Frame *frame);

/* Each runs one action, with its step bound. False also when the thread waits or exits. */
typedef bool ActionFn(Run *run, Op *op, Frame *frame);
/* address.c */
ActionFn ir_do_address, ir_do_space_test;
/* memory.c */
ActionFn ir_do_alloca, ir_do_lifetime, ir_do_load, ir_do_store, ir_do_update, ir_do_compare_swap,
    ir_do_fence, ir_do_copy, ir_do_fill, ir_do_masked;
/* memory_access, with the checks that are IR's own. */
bool ir_access_memory(Run *run, const MemoryRequest *request, MemoryRef *ref);
/* Checks a store and does it. */
bool ir_store_values(Run *run, const MemoryRequest *request, const Type *type,
                     const IrValue *values);
IrValue ir_create_slot(Run *run, Frame *frame, Uint128 size, uint32_t align);
/* A stack slot of `frame` with a copy of what a byval parameter points to. */
bool ir_copy_pointee(Run *run, Frame *frame, const Param *param, IrValue *pointer, uint32_t line);
void ir_release_stack(Run *run, Frame *frame);
/* buffer.c */
ActionFn ir_do_buffer, ir_do_load_to_shared, ir_do_transposed_load;
/* convergence.c */
void ir_find_loops(Run *run, Code *code);
/* For each branch in code that has `places`. */
void ir_count_trip(Frame *frame, uint32_t from, uint32_t to);
/* Lanes of an AMD wave that have the same key run their current instruction together. */
uint64_t ir_convergence_key(const Frame *frame);
bool ir_is_behind(void *context, const Thread *thread, const Thread *other);
/* mode.c */
ActionFn ir_do_set_mode;
/* Frees the f16 results of an evaluated step that FP16_OVFL may have clamped. */
void ir_free_overflows(const IrStep *step);
/* library.c */
bool ir_call_library(Run *run, const Op *call, Frame *frame, LibraryFunction function);
/* Copies the arguments that have no parameter into the frame that the call has just entered. */
bool ir_pass_variable_arguments(Run *run, const Op *call);
/* ocml.c: narrows what a math function returns to the error that is documented for it. */
void ir_limit_library_result(const Run *run, const Op *call, const Frame *callee, IrValue *result);
/* libdevice.c: as ReferenceOptions.may_fold_math says. */
void ir_allow_for_folding(const Run *run, const Op *call, const Frame *callee, IrValue *result);
/* warp.c */
ActionFn ir_do_barrier, ir_do_wait, ir_do_warp;
void ir_warp_arrived(void *context, Thread *const *lanes, uint64_t mask);
void ir_barrier_arrived(void *context, Thread *const *threads, uint32_t count);
/* fork.c: a conditional branch, both ways up to where they meet. */
ActionFn ir_fork;
/* inline_ptx.c */
/* Returns what is not modelled, or NULL. */
const char *ir_decode_inline_ptx(Run *run, Op *op, const Instr *call);
ActionFn ir_do_inline_ptx;
bool ir_inline_ptx_only_computes(const InlinePtx *ptx);
/* Hands those threads that wait in inline PTX over to it. Returns the rest, and counts them. */
Thread *const *ir_pass_barrier_in_ptx(Run *run, Thread *const *threads, uint32_t *count,
                                      Arena *arena);
/* interpret.c */
bool ir_take_edge(const Run *run, const Op *branch, Frame *frame, const Operand *target);
/* Stops the machine with a message about the current thread. */
PRINTF_LIKE(4, 5)
bool ir_stop(const Run *run, RunStatus status, uint32_t line, const char *format, ...);
/* Stops the machine unless `value` is exact. `use` completes "... poison". */
bool ir_require_exact(const Run *run, const IrValue *value, uint32_t line, const char *use);
uint32_t ir_resume(void *context, Thread *thread, uint32_t budget);
/* Stops the machine if the step just evaluated asked for that. */
bool ir_check_step(Run *run, const IrStep *step);

#endif
