/* blame.h: the step of a value flow at which the values go wrong.
 * The suspects are the nodes between the output and the last right values. The earliest one that
 * has a repair is to blame: those before it only prepare its operands, and those after it only
 * consume its result. */
#ifndef LANESMITH_REDUCER_LOCALIZE_TRACE_BLAME_H
#define LANESMITH_REDUCER_LOCALIZE_TRACE_BLAME_H
#include "reducer/localize/trace/repair.h"
#include "reducer/localize/trace/wrong_value.h"

typedef struct Blame {
    WrongKind kind;
    const TraceStep *step; /* NULL if it cannot be told */
    Repair repair;         /* its node has the wrong value */
    bool has_right_value;
    bool is_operand; /* the step reads that node; else it writes it */
} Blame;

/* Takes more samples as it needs them. */
Blame blame_find(TraceSamples *samples);

#endif
