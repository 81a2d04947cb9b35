/* Inline PTX: moves a call's arguments into registers, has the PTX reference run the text, and
 * moves the outputs back. */
#include "core/ptx/eval.h"
#include "core/ptx/value.h"
#include "oracle/reference/ir/run.h"
#include "oracle/reference/ptx_call.h"

struct InlinePtx {
    PtxCall call;
    PtxFragment *fragment;
    Value *registers;   /* room for one thread's, on their way in or out */
    const Type *factor; /* the one float type that the text multiplies; or NULL */
};

static const Type *only_factor_type(const Function *function) {
    const Type *only = NULL;
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            if (!string_equal(instr->opcode->name, "mul") ||
                type_scalar(instr->types[0])->kind != TYPE_FLOAT)
                continue;
            if (only && only != type_scalar(instr->types[0]))
                return NULL;
            only = type_scalar(instr->types[0]);
        }
    }
    return only;
}

const char *ir_decode_inline_ptx(Run *run, Op *op, const Instr *call) {
    InlinePtx *ptx = ARENA_NEW(&run->arena, InlinePtx);
    Error problem;
    if (!ptx_call_translate(&run->arena, run->module, call, &ptx->call, &problem))
        return arena_string(&run->arena, problem.message);
    if (!run->fragments)
        run->fragments = ptx_fragments_create(&run->arena, run->machine, &run->module->arch,
                                              run->env.launch, run->options);
    const InlineAsm *assembly = &ptx->call.assembly;
    ptx->fragment =
        ptx_fragments_add(run->fragments, ptx->call.function, assembly->has_side_effects);
    ptx->registers = ARENA_ARRAY(&run->arena, Value, assembly->operands.count);
    ptx->factor = only_factor_type(ptx->call.function);
    op->ptx = ptx;
    return NULL;
}

bool ir_inline_ptx_only_computes(const InlinePtx *ptx) {
    return !module_has_effect(ptx->call.module, ~(Effects)0);
}

/* What PTX adds to an address to make it generic. IR's generic addresses have nothing added. */
static uint64_t window_of(const Run *run, Value address) {
    uint64_t start;
    size_t size;
    Space space;
    bool is_address = address.object != NO_OBJECT && value_is_known(address) &&
                      memory_extent(run->machine, address.object, &start, &size, &space);
    return is_address ? ptx_window(space) : 0;
}

static uint32_t register_bits(const InlinePtx *ptx, uint32_t operand) {
    const Function *function = ptx->call.function;
    return function->variables.items[function->params.items[operand].value.index].type->bits;
}

/* The compiler may extend a narrow value in any way. */
static Value to_register(const Run *run, const Type *type, const IrValue *elements, uint32_t bits,
                         uint32_t line) {
    uint32_t width = ir_bit_width(run->family, type_scalar(type)), at = 0;
    Value whole = value_exact(0);
    for (uint32_t i = 0; i < type_lanes(type); i++, at += width) {
        Value part = ir_to_memory(&elements[i], 0);
        part.fusable = elements[i].marks & IR_MARK_PRODUCT ? (uint8_t)low_mask(width / 8) : 0;
        whole = ptx_join(whole, part, at);
    }
    if (type == type_pointer(SPACE_GENERIC))
        whole.bits += window_of(run, whole);
    if (at > bits)
        return ptx_slice(whole, 0, bits);
    return at < bits ? ptx_join(whole, value_unspecified(bits - at, line), at) : whole;
}

/* IR cannot follow a product that ptxas may fuse into its user, so it stands for any number that
 * rounds to it. */
static IrValue before_rounding(const Run *run, const Type *type, Value product, uint32_t line) {
    Bounds bounds;
    if (!value_float_bounds(product, type->format, &bounds) ||
        bounds_may_be_nan(&bounds, type->format))
        return ir_unknown(ir_bit_width(run->family, type), line, 0);
    bounds = bounds_before_rounding(&bounds, type->format);
    return ir_within(run->env.bounds, &bounds, encoding_of_float(type->format), line);
}

/* CUDA's headers keep halves in integers, so the text's products say what these hold. */
static IrValue products_in_integer(const Run *run, const Type *factor, Value products,
                                   uint32_t width, uint32_t line) {
    if (!factor || width % factor->bits)
        return ir_unknown(width, line, 0);
    IrValue whole = ir_exact(0);
    for (uint32_t at = 0; at < width; at += factor->bits) {
        Value part = ptx_slice(products, at, factor->bits);
        IrValue value = part.fusable ? before_rounding(run, factor, part, line)
                                     : ir_from_memory(part, factor->bits);
        ir_move_bits(&whole, at, &value, 0, factor->bits);
    }
    return whole;
}

static void from_register(const Run *run, const InlinePtx *ptx, uint32_t operand, IrValue *elements,
                          uint32_t line) {
    const Type *type = ptx->call.assembly.operands.items[operand].type;
    Value whole = ptx->registers[operand];
    uint32_t width = ir_bit_width(run->family, type_scalar(type));
    uint64_t window = window_of(run, whole);
    whole.bits -= whole.bits >> PTX_WINDOW_AT == window >> PTX_WINDOW_AT ? window : 0;
    whole.line = whole.line ? whole.line : line;
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        Value part = ptx_slice(whole, i * width, width);
        if (part.object & PTX_NEGATED_OBJECT)
            elements[i] = ir_unknown(width, line, 0);
        else if (part.fusable && type_scalar(type)->kind != TYPE_FLOAT)
            elements[i] = products_in_integer(run, ptx->factor, part, width, line);
        else if (part.fusable)
            elements[i] = before_rounding(run, type_scalar(type), part, line);
        else
            elements[i] = ir_from_memory(part, width);
    }
}

static void start(Run *run, const Op *op, const Frame *frame) {
    InlinePtx *ptx = op->ptx;
    const InlineAsm *assembly = &ptx->call.assembly;
    for (uint32_t i = 0; i < assembly->operands.count; i++) {
        const AsmOperand *operand = &assembly->operands.items[i];
        ptx->registers[i] = (Value){0};
        if (operand->argument)
            ptx->registers[operand->tied == NO_INDEX ? i : operand->tied] =
                to_register(run, operand->type,
                            frame_values(frame, &op->sources[1 + i - assembly->output_count]),
                            register_bits(ptx, i), op->step.line);
    }
    ptx_fragment_start(run->fragments, ptx->fragment, run->thread, ptx->registers);
}

/* A thread that does not get to the end comes back to the same call. */
bool ir_do_inline_ptx(Run *run, Op *op, Frame *frame) {
    const InlinePtx *ptx = op->ptx;
    ThreadState *state = run_thread(run);
    if (!state->is_in_ptx)
        start(run, op, frame);
    state->is_in_ptx =
        !ptx_fragment_resume(run->fragments, ptx->fragment, run->thread, ptx->registers);
    if (state->is_in_ptx) {
        frame->next = op;
        return false;
    }
    IrValue *results = op->step.results;
    for (uint32_t i = 0; i < ptx->call.assembly.output_count; i++) {
        from_register(run, ptx, i, results, op->step.line);
        results += type_lanes(ptx->call.assembly.operands.items[i].type);
    }
    return ir_finish_op(run, op, frame);
}

Thread *const *ir_pass_barrier_in_ptx(Run *run, Thread *const *threads, uint32_t *count,
                                      Arena *arena) {
    LIST(Thread *) in_ptx = {0}, in_ir = {0};
    for (uint32_t i = 0; i < *count; i++) {
        const ThreadState *state = threads[i]->state;
        LIST_PUSH(arena, (state->is_in_ptx ? &in_ptx : &in_ir), threads[i]);
    }
    if (in_ptx.count)
        ptx_fragments_barrier_arrived(run->fragments, in_ptx.items, in_ptx.count);
    *count = in_ir.count;
    return in_ir.items;
}
