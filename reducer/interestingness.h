/* interestingness.h: what a smaller kernel must still do, and the test of that. */
#ifndef LANESMITH_REDUCER_INTERESTINGNESS_H
#define LANESMITH_REDUCER_INTERESTINGNESS_H
#include "reducer/reduce.h"

/* How much the reference says of a candidate. It never says less of a later one. */
typedef enum Vetting {
    VETTING_NONE,    /* the original has undefined behaviour, and a test command does not mind */
    VETTING_PARTIAL, /* all must be well until it meets what it does not model */
    VETTING_FULL,
} Vetting;

typedef struct Goal {
    const ReduceOptions *options;
    Verdict verdict;
    Evidence evidence;
    const char *signature; /* of a compiler's crash; else NULL */
    uint32_t instructions; /* of the smallest so far */
    Vetting vetting;
    uint32_t unwritten_reads; /* in the smallest so far */
    bool may_be_unspecified;  /* as some output of the smallest so far is */
    uint64_t max_steps;
} Goal;

/* `judgement` is the kernel's; with a test command it is filled in from the reference. */
bool goal_set(Arena *arena, const ReduceOptions *options, const Kernel *kernel,
              Judgement *judgement, Goal *goal, Error *err);
/* The kernel with this judgement is now the smallest. */
void goal_tighten(Goal *goal, const Kernel *kernel, const Judgement *judgement);
/* Whether the kernel has one right answer, and passes the options' filter. Compiles nothing. */
bool goal_admits(const Goal *goal, const Kernel *kernel);
/* Fills a judgement and `met` for each kernel. `is_final` spares no cost. */
bool goal_test(const Goal *goal, Arena *arena, const Kernel *kernels, uint32_t count, bool is_final,
               Judgement *judgements, bool *met, Error *err);

#endif
