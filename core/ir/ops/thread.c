/* A thread's position in the launch. */
#include "core/ir/ops/ops.h"

enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_MASK };
enum { THREAD_POSITION = 0, BLOCK_POSITION = 4, BLOCK_SIZE = 8, GRID_SIZE = 12 };
enum { LANES_BELOW = 1, OWN_LANE = 2, LANES_ABOVE = 4 };

static Uint128 eval_geometry(IrStep *step, UNUSED const Uint128 *in) {
    const IrEnvironment *env = step->env;
    const Dim3 *sizes[] = {&env->thread->position, &env->thread->block, &env->launch->block,
                           &env->launch->grid};
    const Dim3 *size = sizes[step->variant / BLOCK_POSITION];
    const uint32_t axes[AXIS_MASK + 1] = {size->x, size->y, size->z};
    return axes[step->variant & AXIS_MASK];
}

static Uint128 eval_warp_size(IrStep *step, UNUSED const Uint128 *in) {
    return step->env->arch->warp_size;
}

static Uint128 eval_lane(IrStep *step, UNUSED const Uint128 *in) {
    return step->env->thread->lane;
}

static Uint128 eval_lane_mask(IrStep *step, UNUSED const Uint128 *in) {
    uint64_t below = low_mask(step->env->thread->lane), own = below + 1;
    return (step->variant & LANES_BELOW ? below : 0) | (step->variant & OWN_LANE ? own : 0) |
           (step->variant & LANES_ABOVE ? ~(below | own) : 0);
}

/* The variant is the lane that the mask's lowest bit stands for. */
static Uint128 eval_count_below(IrStep *step, const Uint128 *in) {
    uint64_t mask = (uint64_t)in[0] << step->variant;
    return count_ones(mask & low_mask(step->env->thread->lane)) + in[1];
}

#define READ(name, function, variant, chips)                                                       \
    ROW("llvm." name, "i32()", EVAL(function), variant, THREAD, chips)
#define AXES(name, which, chips)                                                                   \
    READ(name ".x", eval_geometry, (which) | AXIS_X, chips),                                       \
        READ(name ".y", eval_geometry, (which) | AXIS_Y, chips),                                   \
        READ(name ".z", eval_geometry, (which) | AXIS_Z, chips)
#define SPECIAL "nvvm.read.ptx.sreg."

static const IrOp rows[] = {
    AXES("amdgcn.workitem.id", THREAD_POSITION, IR_AMD),
    AXES("amdgcn.workgroup.id", BLOCK_POSITION, IR_AMD),
    READ("amdgcn.wavefrontsize", eval_warp_size, 0, IR_AMD),
    AMDGPU("mbcnt.lo", "i32(i32,i32)", EVAL(eval_count_below), 0, THREAD, IR_AMD),
    AMDGPU("mbcnt.hi", "i32(i32,i32)", EVAL(eval_count_below), 32, THREAD, IR_AMD),

    AXES(SPECIAL "tid", THREAD_POSITION, IR_NVIDIA),
    AXES(SPECIAL "ctaid", BLOCK_POSITION, IR_NVIDIA),
    AXES(SPECIAL "ntid", BLOCK_SIZE, IR_NVIDIA),
    AXES(SPECIAL "nctaid", GRID_SIZE, IR_NVIDIA),
    READ(SPECIAL "warpsize", eval_warp_size, 0, IR_NVIDIA),
    READ(SPECIAL "laneid", eval_lane, 0, IR_NVIDIA),
    READ(SPECIAL "lanemask.eq", eval_lane_mask, OWN_LANE, IR_NVIDIA),
    READ(SPECIAL "lanemask.lt", eval_lane_mask, LANES_BELOW, IR_NVIDIA),
    READ(SPECIAL "lanemask.le", eval_lane_mask, LANES_BELOW | OWN_LANE, IR_NVIDIA),
    READ(SPECIAL "lanemask.gt", eval_lane_mask, LANES_ABOVE, IR_NVIDIA),
    READ(SPECIAL "lanemask.ge", eval_lane_mask, LANES_ABOVE | OWN_LANE, IR_NVIDIA),
    NVVM("activemask", "i32()", &ir_approximate_eval, 0, APPROXIMATE, IR_NVIDIA),
    NVVM("read.ptx.sreg.warpid", "i32()", &ir_approximate_eval, 0, APPROXIMATE, IR_NVIDIA),
    NVVM("read.ptx.sreg.smid", "i32()", &ir_approximate_eval, 0, APPROXIMATE, IR_NVIDIA),
};

const IrOpGroup ir_thread_ops = {rows, COUNT_OF(rows)};
