/* outcome.h: what came of one launch, in a reference or on a runner.
 * Everything in it lives in the arena that the caller gave. */
#ifndef LANESMITH_EXEC_OUTCOME_H
#define LANESMITH_EXEC_OUTCOME_H
#include "core/exec/access.h"
#include "core/exec/bounded_result.h"
#include "core/exec/printed.h"
#include "core/exec/value.h"

typedef enum RunStatus {
    RUN_OK,
    RUN_UNDEFINED,    /* reference: the kernel has UB or a race */
    RUN_UNSPECIFIED,  /* reference: an unspecified value steered it */
    RUN_UNSUPPORTED,  /* something is not modelled */
    RUN_HANG,         /* runner */
    RUN_FAULT,        /* runner */
    RUN_OUT_OF_STEPS, /* reference: it cannot tell whether the kernel ends */
} RunStatus;

/* A variable of the module that a runner reads back after the launch. */
typedef struct OutputVariable {
    const char *name; /* its symbol in the image */
    size_t size;
} OutputVariable;

typedef LIST(OutputVariable) OutputVariableList;

/* What a kernel did to one byte of an output. */
typedef enum ByteUse {
    BYTE_UNTOUCHED,
    BYTE_COMPARED, /* every bit, or as a part of some NaN; but for padding bits */
    BYTE_PADDING,  /* the source gives it no value */
    BYTE_LEFT_OUT, /* it holds a result with unspecified bits, or with bounds that are too wide */
    BYTE_BOUNDED,  /* it holds a bounded result, and nothing that is left out */
} ByteUse;

/* A float that must be a NaN, with any sign and payload. */
typedef struct NanElement {
    uint32_t offset;
    FloatFormat format;
} NanElement;

typedef LIST(NanElement) NanList;

/* One output: a buffer argument, or a variable that the kernel writes. */
typedef struct Buffer {
    uint8_t *bytes;
    size_t size;    /* 0 if the argument is not a buffer */
    uint8_t *known; /* a mask of the specified bits, or NULL if all are */
    /* Only a reference sets the rest. */
    uint8_t *written; /* a ByteUse for each byte; NULL if all are untouched */
    NanList nans;     /* by offset; `known` is 0 there */
    BoundedResultList bounded;
    const char *variable;  /* its name in the kernel; NULL for an argument */
    unsigned element_bits; /* 8, 16, 32 or 64: how it is split up to be shown and counted */
} Buffer;

typedef struct Outcome {
    RunStatus status;
    /* The cause, with line and thread. With RUN_OK: where the first unspecified
     * output came from, or NULL if there is none. */
    const char *detail;
    Buffer *buffers; /* with RUN_OK: one for each argument, then one for each output variable */
    uint32_t buffer_count;
    /* reference: the lines that made the unspecified bits of results, or what steered the run */
    IndexList origins;
    /* reference: a variable that a compiler may remove, with a last value that nothing read */
    const char *unobservable;
    AccessLog log;
    Printed printed;    /* hardware records none */
    bool used_atomics;  /* reference: on a buffer argument */
    bool order_matters; /* reference: threads met in atomics, so other schedules may differ */
    bool output_poison; /* reference: some byte of a buffer is IR poison */
    bool output_uninitialised; /* reference: one that is no padding was never given a value */
    uint64_t steps;            /* instructions executed, summed over threads */
    uint64_t alloca_bytes;     /* reference: the most that a thread's allocas took at one time */
    uint64_t bulk_steps; /* reference: more, for copies and long vectors, which take it one each */
    uint32_t call_depth; /* reference: the most frames that a thread had, the kernel's among them */
    uint32_t assumptions; /* emulator: a bit for each assumption that the run relied on */
    bool diverged;        /* emulator: another order of lane groups was possible */
} Outcome;

/* The index of the first of a buffer's `nans` that starts at `offset` or later. */
uint32_t buffer_first_nan(const Buffer *buffer, size_t offset);
bool buffer_has_nan_at(const Buffer *buffer, size_t offset);

/* What `buffer` has in the place of another buffer's result: a bounded result that lies just there,
 * or one number. False if it has neither. */
bool buffer_result_at(const Buffer *buffer, const BoundedResult *place, BoundedResult *found);

/* The variables among a reference's outputs, each with `prefix` before its name. */
OutputVariableList outcome_variables(Arena *arena, const Outcome *outcome, const char *prefix);

#endif
