/* reduce.h: shrink a kernel while it keeps its verdict.
 * The reference runs every candidate first, so the compiler sees only kernels with one right
 * answer. Cost is dominated by the rounds, each of which is one batch for the judge. */
#ifndef LANESMITH_REDUCER_REDUCE_H
#define LANESMITH_REDUCER_REDUCE_H
#include "oracle/judge/judge.h"

#define UNVETTED_NOTE "not checked for undefined behaviour: the reference cannot run it"

typedef struct Reduction {
    Kernel kernel; /* the smallest so far, with one launch */
    Bytes text;    /* that kernel as a file */
    Judgement judgement;
    bool is_vetted;    /* the reference runs it; only a control or a command does without */
    bool is_confirmed; /* `text` was read back and judged alone */
    uint32_t rounds, candidates;
} Reduction;

typedef struct ReduceOptions {
    /* One of these two. The judge's verdict is kept, or the shell command, given the kernel's
     * file, keeps exiting with 0. */
    Judge *judge;
    const char *command;
    Judge *control;       /* as in judge_against; may be NULL */
    const char *target;   /* for the result's comment; may be NULL */
    uint32_t most_rounds; /* 0 for no limit; with one, few edits that failed are tried again */
    /* No round begins once the candidates so far have this many instructions, unless the kernel is
     * small by then. 0 for no limit. */
    uint64_t most_compiled;
    double deadline; /* no round begins once clock_now has passed it; 0 for none */

    /* Each may be NULL. `filter` turns down candidates. `progress` is called after each round,
     * and its failure is the reduction's. */
    bool (*filter)(void *context, const Kernel *candidate);
    bool (*progress)(void *context, const Reduction *so_far, bool has_shrunk, Error *err);
    void *context;
} ReduceOptions;

typedef struct ReduceTask {
    Kernel kernel;
    Judgement judgement; /* the kernel's, which blames the compiler; unused with a command */
    ReduceOptions options;
    Reduction result;
} ReduceTask;

/* All tasks have one judge, and their rounds share its batches. A confirmed result's judgement has
 * its code. On failure, as when a stop is requested, each result still has the smallest kernel
 * found, unless its text is empty. */
bool reduce_kernels(Arena *arena, ReduceTask *tasks, uint32_t count, Error *err);
/* The part of that which edits the parsed programs, and prints each candidate. */
bool reduce_programs(Arena *arena, ReduceTask *tasks, uint32_t count, Error *err);
/* reduce_kernels for one kernel. `judgement` is NULL with a command. */
bool reduce_kernel(Arena *arena, const Kernel *kernel, const Judgement *judgement,
                   const ReduceOptions *options, Reduction *result, Error *err);
/* Whether the options allow no further round. */
bool reduction_is_at_limit(const ReduceOptions *options, uint32_t rounds);
/* A kernel as a file, with its launch line. */
Bytes reduction_text(Arena *arena, const ReduceOptions *options, const Kernel *kernel);

#endif
