/* trial.h: one candidate tried alone, as `check` would judge its file or as the user's command
 * tests it. This alone decides what a reduction keeps. For wrong code it takes three runs of a
 * front end, and one of each later stage. */
#ifndef LANESMITH_REDUCER_CXX_TRIAL_H
#define LANESMITH_REDUCER_CXX_TRIAL_H
#include "oracle/judge/source_build.h"
#include "reducer/cxx/edit.h"
#include "reducer/reduce.h"

/* What a candidate must do. */
typedef struct TrialCriteria {
    const ReduceOptions *options;
    const Target *target;
    Frontends frontends;
    const char *path;          /* as in CxxSource */
    StringList source_options; /* likewise */
    uint32_t most_headers;     /* of the user's own that it may still include */
    Judgement judgement;       /* the smallest so far has it; unused with a command */
} TrialCriteria;

typedef struct Trial {
    bool passes;
    CxxProgram program; /* its launch names the kernel, if it must */
    Kernel kernel;      /* with its source; its module is empty unless a front end wrote one */
    Judgement judgement;
} Trial;

/* Unless `is_final`, a front end is taken to hang after a small part of its time limit. */
bool trial_run(const TrialCriteria *criteria, Arena *arena, const CxxProgram *program,
               bool is_final, Trial *trial, Error *err);
/* The program as a file, with its launch line. */
Bytes trial_text(const TrialCriteria *criteria, Arena *arena, const CxxProgram *program);
/* The build whose run says what the kernel's source means. It has a problem if there is none. */
bool trial_witness(const TrialCriteria *criteria, Arena *arena, const Kernel *kernel,
                   SourceBuild *witness, Error *err);
/* Gives a trial of wrong code a launch with fewer threads, and if `with_values` plainer arguments,
 * where it still passes. Nothing is compiled again. */
bool trial_shrink_launch(const TrialCriteria *criteria, Arena *arena, bool with_values,
                         Trial *trial, Error *err);

#endif
