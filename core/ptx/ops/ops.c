#include "core/ptx/ops/ops.h"

const PtxOp *const ptx_op_groups[] = {
    ptx_integer_ops, ptx_bit_ops,         ptx_compare_ops, ptx_move_ops,   ptx_video_ops,
    ptx_float_ops,   ptx_approximate_ops, ptx_convert_ops, ptx_memory_ops, ptx_atomic_ops,
    ptx_control_ops, ptx_warp_ops,        ptx_matrix_ops,  NULL,
};

static const PtxShape unknown_shape = {.action = PTX_DO_UNKNOWN};
/* A pragma has an effect so that it is not taken for dead code. */
static const PtxShape pragma_shape = {.action = PTX_DO_NOTHING, .effects = EFFECT_SYNCHRONISES};
static const PtxShape label_shape = {.action = PTX_DO_NOTHING};
const PtxOp ptx_unknown_op = ROW("unknown", "", unknown_shape, CONTROL, NULL);
const PtxOp ptx_pragma_op = ROW(".pragma", "", pragma_shape, CONTROL, NULL);
const PtxOp ptx_label_op = ROW("label", "", label_shape, CONTROL, NULL);

const PtxShape ptx_d_a = {{RESULT(FIRST), SOURCE(FIRST)}};
const PtxShape ptx_d_a_b = {{RESULT(FIRST), SOURCE(FIRST), SOURCE(FIRST)}};
const PtxShape ptx_d_a_b_c = {{RESULT(FIRST), SOURCE(FIRST), SOURCE(FIRST), SOURCE(FIRST)}};

uint64_t ptx_all_bits_unspecified(UNUSED const Instr *form) {
    return UINT64_MAX;
}
