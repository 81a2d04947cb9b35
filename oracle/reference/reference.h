/* reference.h: run a kernel by its language's specification.
 * The answer is exact bits, or the line and thread that deny the kernel a single
 * right answer. Cost is linear in the instructions executed. */
#ifndef LANESMITH_ORACLE_REFERENCE_REFERENCE_H
#define LANESMITH_ORACLE_REFERENCE_REFERENCE_H
#include "core/exec/memory.h"
#include "core/exec/outcome.h"
#include "core/program/launch.h"
#include "core/program/program.h"

/* Without ReferenceOptions.max_steps, these are MachineOptions.max_steps and grid_steps. */
enum { REFERENCE_DEFAULT_STEPS = 50 * 1000 * 1000, REFERENCE_GRID_STEPS = 1000 * 1000 * 1000 };

/* How far a math function that nvcc folds is taken to lie from its value at run time. */
enum { REFERENCE_FOLDING_ULPS = 8 };

/* A number that an instruction gave to a variable; one for each element of a vector. */
typedef struct Observation {
    const Instr *instr;
    uint32_t function, variable, element, thread;
    Uint128 bits;
    bool exact;                  /* false for an address, poison, or bits that are not all known */
    const struct Bounds *bounds; /* of an IR result that is bounded, during the call; else NULL */
} Observation;

/* A result other than the reference's that the specification permits one instruction. They are
 * too common to leave unspecified, and compilers seldom take them. */
typedef struct Alternative {
    const Instr *instr;
    uint32_t rule;      /* the reference's own numbering */
    const char *clause; /* completes "the specification permits this result: " */
} Alternative;
typedef LIST(Alternative) AlternativeList;

typedef struct Alternatives {
    Arena *arena;
    AlternativeList met;   /* gets those that would have changed a value */
    AlternativeList taken; /* whenever their instruction runs */
} Alternatives;

/* Zeroed options are the defaults. */
typedef struct ReferenceOptions {
    uint64_t max_steps;
    uint64_t schedule; /* as in MachineOptions */
    bool log_accesses;
    bool tolerate_races; /* for a compiler's output, which may race harmlessly */
    bool is_concrete;    /* for a compiler's output, as in BoundsPool */
    bool wraps_abs;      /* for llc's PTX, which counts on abs of the least number being itself */
    uint64_t junk;       /* for llc's PTX: unless 0, seeds the registers that are never written */
    const OutputVariableList *variables; /* as in MachineOptions */
    Alternatives *alternatives;          /* PTX only; NULL to consider none */
    bool may_fold_math; /* IR only: libdevice's math may be off by REFERENCE_FOLDING_ULPS */
    void (*observe)(void *context, const Observation *observation);
    /* May give the variable other bits, before they are observed. Returns whether it did. */
    bool (*alter)(void *context, const Observation *observation, Uint128 *bits);
    /* IR only: each access that has passed its checks, but for those of inline PTX. */
    void (*observe_access)(void *context, const Access *access, MemoryRef bytes);
    void *context;
} ReferenceOptions;

/* False only if the launch does not fit the kernel's parameters. */
typedef bool ReferenceFn(Arena *arena, const Module *module, const Launch *launch,
                         const ReferenceOptions *options, Outcome *outcome, Error *err);

/* Whichever of the next two fits the module. It also names the instructions of Outcome.origins. */
ReferenceFn reference_run;
ReferenceFn ptx_reference_run;
ReferenceFn ir_reference_run;

/* What a call of inline assembly runs, as a module of PTX or IR with one function. NULL for any
 * other instruction, and for assembly that is not modelled. */
const Module *reference_expand_call(Arena *arena, const Module *module, const Function *caller,
                                    const Instr *call);
/* For module_find_unmodelled. */
bool reference_models_call(const Module *module, const Function *caller, const Instr *call);

/* Whether that function of libdevice gives results that are not correctly rounded. */
bool reference_is_libdevice_math(const char *name);

/* For the two references: whether `options` asks for this variable by name. */
bool reference_wants_variable(const ReferenceOptions *options, const Symbol *symbol);

/* For a launch that was only guessed: a run that did not end well proves nothing against the
 * kernel, and becomes RUN_UNSUPPORTED. */
void reference_allow_for_guess(Arena *arena, Outcome *outcome);

#endif
