/* interestingness_script.h: the test for another reducer, such as llvm-reduce or C-Vise.
 * It is a shell script that runs `lanesmith check` on a file, and exits with 0 while the verdict
 * stays. It spells the launch out, since those reducers strip comments. */
#ifndef LANESMITH_REDUCER_INTERESTINGNESS_SCRIPT_H
#define LANESMITH_REDUCER_INTERESTINGNESS_SCRIPT_H
#include "oracle/judge/judge.h"

typedef struct InterestingnessScript {
    const char *lanesmith; /* the program's path */
    const Judge *judge;    /* gives the target and the runner */
    const JudgeOptions *limits;
    Verdict verdict;
    const Launch *launch;
    StringList source_options; /* for the front end */
    const char *file_name;     /* to check if the script is given no argument */
} InterestingnessScript;

Bytes interestingness_script_text(Arena *arena, const InterestingnessScript *script);

#endif
