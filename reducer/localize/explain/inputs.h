/* inputs.h: other values for a launch's arguments, which favour the edges of the types that the
 * kernel works with, and its own constants. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_INPUTS_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_INPUTS_H
#include "core/program/launch.h"
#include "reducer/localize/explain/suspects.h"

typedef struct InputSource {
    Random random;
    LIST(uint64_t) constants;
    LIST(FloatFormat) formats;
} InputSource;

/* What each element of an argument gets. */
typedef enum InputFill { FILL_DRAWN, FILL_ZERO, FILL_SIGN_BIT, FILL_ONES, FILL_COUNT } InputFill;

InputSource input_source_create(Arena *arena, const Suspects *suspects);
/* Whether it holds numbers, and not only pointers. */
bool input_can_vary(const Arg *arg);
Arg input_vary(InputSource *source, Arena *arena, const Arg *arg, InputFill fill);

#endif
