/* interestingness.h: what a smaller kernel must still do, and the test of that. As in C-Reduce,
 * a candidate that passes is "interesting". */
#ifndef LANESMITH_REDUCER_INTERESTINGNESS_H
#define LANESMITH_REDUCER_INTERESTINGNESS_H
#include "reducer/reduce.h"

/* How fully the reference checks a candidate. It never checks a later one less. */
typedef enum Vetting {
    VETTING_NONE,    /* the original has undefined behaviour, and a test command does not mind */
    VETTING_PARTIAL, /* all must be well until it meets what it does not model */
    VETTING_FULL,
} Vetting;

typedef struct Interestingness {
    const ReduceOptions *options;
    Verdict verdict;
    Evidence evidence;
    const char *signature; /* of a compiler's crash; else NULL */
    Vetting vetting;
    uint32_t unwritten_reads; /* in the smallest so far */
    bool may_be_unspecified;  /* as some output of the smallest so far is */
    uint64_t max_steps;
} Interestingness;

/* `judgement` is the kernel's; with a test command it is filled in from the reference. */
bool interestingness_init(Arena *arena, const ReduceOptions *options, const Kernel *kernel,
                          Judgement *judgement, Interestingness *criteria, Error *err);
/* The kernel with this judgement is now the smallest. */
void interestingness_tighten(Interestingness *criteria, const Kernel *kernel,
                             const Judgement *judgement);
/* Whether the kernel has one right answer, and passes the options' filter. Compiles nothing. */
bool interestingness_admits(const Interestingness *criteria, const Kernel *kernel);
/* Judges the kernel alone, and spares no cost. */
bool interestingness_confirm(const Interestingness *criteria, Arena *arena, const Kernel *kernel,
                             Judgement *judgement, bool *interesting, Error *err);

/* Of the candidates that would stop a compiler, only the smallest is found, and the larger ones
 * are skipped. */
typedef enum TestResult { TEST_SKIPPED, TEST_FAILED, TEST_INTERESTING } TestResult;

typedef struct CandidateSet {
    const Interestingness *criteria;
    const Kernel *kernels;
    uint32_t count;
    Judgement *judgements;
    TestResult *results;
} CandidateSet;

/* Fills the judgements and results of several rounds with one judge, in as few batches as can be.
 */
bool interestingness_test_sets(Arena *arena, const CandidateSet *sets, uint32_t count, Error *err);
/* Runs `COMMAND FILE` in the shell, where the file has that name and text. */
bool interestingness_ask_command(const char *command, const char *name, Bytes text,
                                 bool *interesting, Error *err);

#endif
