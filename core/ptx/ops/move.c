/* mov: copies, and packing registers together and apart. */
#include "core/ptx/ops/ops.h"

static const PtxShape copy = {{RESULT(FIRST), SOURCE(FIRST, .may_be_named = true)}};
static const PtxShape copy_predicate = {{RESULT(PRED), SOURCE(PRED, .may_be_negated = true)}};
static const PtxShape copy_vector = {{RESULT(FIRST, VECTOR), SOURCE(FIRST, VECTOR)}};
static const PtxShape join_halves = {{RESULT(FIRST), REGISTER(FIRST, HALVES)}};
static const PtxShape join_quarters = {{RESULT(FIRST), REGISTER(FIRST, QUARTERS)}};
static const PtxShape split_halves = {{RESULT(FIRST, HALVES), REGISTER(FIRST)}};
static const PtxShape split_quarters = {{RESULT(FIRST, QUARTERS), REGISTER(FIRST)}};

static Value eval_copy(PtxStep *step) {
    for (uint32_t i = 1; i < step->result_count; i++)
        step->results[i] = step->originals[i];
    return step->originals[0];
}

static Value eval_join(PtxStep *step) {
    unsigned parts = step->source_count / step->result_count, width = step->width / parts;
    for (uint32_t i = 0; i < step->source_count; i++)
        step->results[i / parts] =
            ptx_join(step->results[i / parts], step->originals[i], i % parts * width);
    return step->results[0];
}

static Value eval_split(PtxStep *step) {
    unsigned parts = step->result_count / step->source_count;
    for (uint32_t i = 0; i < step->result_count; i++)
        step->results[i] =
            ptx_slice(step->originals[i / parts], i % parts * step->width, step->width);
    return step->results[0];
}

const PtxOp ptx_move_ops[] = {
    ROW("mov", BITS "|" INTS, copy, MOVE, eval_copy),
    ROW("mov", "f32|f64", copy, FLOAT, eval_copy),
    ROW("mov", "pred", copy_predicate, MOVE, eval_copy),
    ROW("mov", "b128", copy, MOVE, eval_copy),
    ROW("mov", "v2|v4 b16|s16|u16|b32|s32|u32|f32", copy_vector, MOVE, eval_copy),
    ROW("mov", "v2 b64|s64|u64|f64", copy_vector, MOVE, eval_copy),
    ROW("mov", "b16|b32|b64|b128", join_halves, MOVE, eval_join),
    ROW("mov", "b32|b64|b128", join_quarters, MOVE, eval_join),
    ROW("mov", "b16|b32|b64|b128", split_halves, MOVE, eval_split),
    ROW("mov", "b32|b64|b128", split_quarters, MOVE, eval_split),
    {{0}},
};
