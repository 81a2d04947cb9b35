/* float_model.h: what core/numeric should give, worked out with MPFR.
 * The model has its own table of formats. It holds their values as doubles, which is exact. */
#ifndef LANESMITH_TESTS_NUMERIC_FLOAT_MODEL_H
#define LANESMITH_TESTS_NUMERIC_FLOAT_MODEL_H
#include "core/numeric/floating.h"
#include "tests/support/test.h"

#include <mpfr.h>

#define EACH_FORMAT(format) for (FloatFormat format = 0; format < FLOAT_FORMAT_COUNT; format++)
#define EACH_ROUNDING(rounding)                                                                    \
    for (Rounding rounding = 0; rounding <= ROUND_NEAREST_AWAY; rounding++)

enum { MODEL_PRECISION = 128, MODEL_OPERANDS = 3 };

typedef struct Sample {
    FloatFormat to, from;
    uint64_t operands[MODEL_OPERANDS];
    int scale; /* the exact result is multiplied by 2^scale */
} Sample;

typedef struct Exact {
    mpfr_ptr result;
    mpfr_srcptr a, b, c;
    const Sample *sample;
    Rounding rounding;
} Exact;

typedef struct Operation {
    const char *name;
    unsigned operand_count; /* how many of the sample's operands are floats */
    uint64_t (*actual)(const Sample *sample, FloatMode mode);
    /* Sets the result, and returns MPFR's ternary value. */
    int (*expected)(const Exact *exact, mpfr_rnd_t direction);
    bool takes_no_mode;
} Operation;

/* Fails the test unless the two agree in every FloatMode. */
void model_check(const Operation *operation, const Sample *sample);

double model_value(FloatFormat format, uint64_t bits);
bool model_is_subnormal(FloatFormat format, double value);
/* The value as an operation sees it. */
double model_operand(FloatFormat format, uint64_t bits, bool flush_inputs);
void model_round_to_integer(mpfr_ptr result, mpfr_srcptr value, Rounding rounding);
/* Tells the zeros apart, and takes all NaNs for one. */
bool same_value(double a, double b);

typedef void VisitValue(FloatFormat format, uint64_t bits);
/* Visits every value of a format of up to 16 bits, and `samples` edge values of a wider one. */
void visit_values(FloatFormat format, unsigned samples, VisitValue *visit);

#endif
