/* The interpreter's loop, with branches, calls and returns. */
#include <assert.h>
#include <inttypes.h>

#include "oracle/reference/ir/run.h"

enum { MAX_CALL_DEPTH = 4096, MAX_FRAME_BYTES = 1 << 30 };

bool ir_stop(const Run *run, RunStatus status, uint32_t line, const char *format, ...) {
    Arena scratch = {0};
    va_list args;
    va_start(args, format);
    machine_stop(run->machine, status, run->env.thread, line, "%s",
                 arena_vprintf(&scratch, format, args));
    va_end(args);
    arena_free(&scratch);
    return false;
}

bool ir_require_exact(const Run *run, const IrValue *value, uint32_t line, const char *use) {
    if (ir_is_exact(value))
        return true;
    const char *what = ir_is_known(value) ? "an address" : "an unspecified value";
    bool is_undefined = !ir_is_known(value) && value->marks & (IR_MARK_POISON | IR_MARK_UNDEF);
    if (is_undefined)
        what = value->marks & IR_MARK_POISON ? "poison" : "an uninitialised value";
    RunStatus status = is_undefined ? RUN_UNDEFINED : RUN_UNSPECIFIED;
    if (!ir_is_known(value) && !(value->marks & IR_MARK_UNDEF))
        machine_note_origin(run->machine, value->line);
    if (!ir_is_known(value) && value->line)
        return ir_stop(run, status, line, "%s %s from line %u", use, what, value->line);
    return ir_stop(run, status, line, "%s %s", use, what);
}

static void copy_values(IrValue *to, const IrValue *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        to[i] = from[i];
}

static Frame *push_frame(Run *run, Code *code, uint32_t line) {
    ThreadState *thread = run_thread(run);
    Frame *frame = code->spare_frames, *caller = thread->frame;
    run->frame_bytes += frame ? 0 : code->slot_count * sizeof(IrValue);
    if (run->frame_bytes > MAX_FRAME_BYTES || (caller && caller->depth == MAX_CALL_DEPTH)) {
        ir_stop(run, RUN_UNSUPPORTED, line, "the threads' stacks pass %u calls, or 1 GiB in all",
                MAX_CALL_DEPTH);
        return NULL;
    }
    if (frame) {
        code->spare_frames = frame->caller;
    } else {
        frame = ARENA_NEW(&run->arena, Frame);
        frame->code = code;
        frame->values = ir_zero_values(&run->arena, code->slot_count + 1);
    }
    frame->caller = caller;
    frame->next = code->ops;
    frame->depth = caller ? caller->depth + 1 : 1;
    machine_note_call(run->machine, frame->depth);
    frame->alloca_bytes = caller ? caller->alloca_bytes : 0;
    frame->restriction_count = caller ? caller->restriction_count : 0;
    return thread->frame = frame;
}

static void pop_frame(Run *run) {
    Frame *frame = run_thread(run)->frame;
    ir_release_stack(run, frame);
    run_thread(run)->frame = frame->caller;
    frame->caller = frame->code->spare_frames;
    frame->code->spare_frames = frame;
}

static bool check_dereferenceable(const Run *run, const Param *param, const IrValue *pointer,
                                  uint32_t line) {
    uint64_t start;
    size_t size;
    Space space;
    if (!param->dereferenceable ||
        !memory_extent(run->machine, pointer->object, &start, &size, &space))
        return true;
    uint64_t offset = (uint64_t)pointer->bits - start;
    return !ir_is_known(pointer) || (offset <= size && size - offset >= param->dereferenceable) ||
           ir_stop(run, RUN_UNDEFINED, line,
                   "a parameter is dereferenceable(%" PRIu64 "), but points at offset %" PRId64
                   " of %zu bytes",
                   param->dereferenceable, (int64_t)offset, size);
}

/* `arguments` lie in the current frame, but for a kernel's. `operands` has their attributes, or is
 * NULL. */
static bool enter(Run *run, Code *code, const Location *arguments, const Operand *operands,
                  uint32_t line) {
    const Frame *caller = run_thread(run)->frame;
    const ParamList *params = &code->function->params;
    Frame *frame = push_frame(run, code, line);
    for (uint32_t i = 0; frame && i < params->count; i++) {
        Param param = params->items[i];
        IrValue *values = param_values(frame, &param);
        if (code->variables[param.value.index].count != arguments[i].count)
            return ir_stop(run, RUN_UNSUPPORTED, line, "a function with so many values");
        copy_values(values, caller ? frame_values(caller, &arguments[i]) : arguments[i].constant,
                    arguments[i].count);
        param.flags |= operands ? (IrFlags)operands[i].selector << IR_ARGUMENT_SHIFT : 0;
        if (param.flags & IR_BYVAL && !ir_copy_pointee(run, frame, &param, values, line))
            return false;
        if (!ir_keep_promises(run, &param, values, line) ||
            !check_dereferenceable(run, &param, values, line))
            return false;
    }
    if (frame)
        ir_add_restrictions(run, frame);
    return frame;
}

static Code *find_callee(const Run *run, const Op *op) {
    const Operand *callee = ir_sources(op->step.instr);
    const IrValue *address = op->step.sources[0];
    uint32_t symbols = run->module->symbols.count;
    if (callee->kind == OPERAND_FUNCTION)
        return &run->functions[callee->index];
    LIST_EACH(global, &run->reached) {
        if (*global >= symbols && ir_is_known(address) &&
            run->addresses[*global].bits == address->bits)
            return &run->functions[*global - symbols];
    }
    if (ir_is_known(address) || ir_require_exact(run, address, op->step.line, "call to"))
        ir_stop(run, RUN_UNDEFINED, op->step.line, "call to an address that is no function's");
    return NULL;
}

static bool call_fits(const Instr *call, const Function *callee) {
    const Type *result = callee->results.count ? callee->results.items->value.type : type_void();
    uint32_t count = ir_source_count(call) - 1;
    bool fits = result == ir_result_type(call) &&
                (callee->flags & IR_VARIADIC ? count >= callee->params.count
                                             : count == callee->params.count);
    for (uint32_t i = 0; fits && i < callee->params.count; i++)
        fits = ir_sources(call)[i + 1].type == callee->params.items[i].value.type;
    return fits;
}

static bool do_call(Run *run, Op *op, Frame *frame) {
    if (op->ptx)
        return ir_do_inline_ptx(run, op, frame);
    const Instr *instr = op->step.instr;
    Code *code = op->expansion ? op->expansion : find_callee(run, op);
    if (!code)
        return false;
    const Function *callee = code->function;
    LibraryFunction supplied = library_function_of(run->module, callee);
    bool is_variadic = callee->flags & IR_VARIADIC;
    if ((!code->ops && !supplied) || (is_variadic && run->family == ARCH_X86))
        return ir_stop(run, RUN_UNSUPPORTED, instr->line, "@%s is not modelled", callee->name);
    if (!call_fits(instr, callee))
        return ir_stop(run, RUN_UNDEFINED, instr->line, "the call does not have the type of @%s",
                       callee->name);
    if (supplied)
        return ir_call_library(run, op, frame, supplied) && ir_finish_op(run, op, frame);
    return enter(run, code, op->sources + 1, ir_sources(instr) + 1, instr->line) &&
           (!is_variadic || ir_pass_variable_arguments(run, op));
}

static bool do_exit(Run *run, UNUSED Op *op, UNUSED Frame *frame) {
    while (run_thread(run)->frame)
        pop_frame(run);
    machine_exit_thread(run->machine, run->thread);
    return false;
}

static bool do_return(Run *run, Op *op, Frame *frame) {
    Frame *caller = frame->caller;
    if (!caller)
        return do_exit(run, op, frame);
    const Op *call = caller->next - 1;
    if (op->source_count) {
        IrValue *results = caller->values + call->result;
        copy_values(results, op->step.sources[0], call->step.result.count);
        results->bases &= (Bases)(BASES_KNOWN | low_mask(caller->restriction_count));
        if (call->step.result.is_float)
            ir_limit_library_result(run, call, frame, results);
        if (call->step.result.is_float && run->options->may_fold_math)
            ir_allow_for_folding(run, call, frame, results);
        if (!ir_keep_promises(run, frame->code->function->results.items, results, op->step.line))
            return false;
    }
    pop_frame(run);
    return ir_finish_op(run, call, caller);
}

/* All of a block's phis take their values at once, so these wait in slots of their own. */
bool ir_take_edge(const Run *run, const Op *branch, Frame *frame, const Operand *target) {
    frame->next = frame->code->ops + frame->code->block_starts[target->index];
    if (frame->code->places)
        ir_count_trip(frame, branch->block, target->index);
    for (const Op *phi = frame->next; phi->action == IR_DO_PHI; phi++) {
        const Operand *pairs = ir_sources(phi->step.instr);
        uint32_t i = 0;
        while (i < phi->source_count && pairs[i + 1].index != branch->block)
            i += 2;
        if (i == phi->source_count)
            return ir_stop(run, RUN_UNDEFINED, phi->step.line, "phi has no value for this edge");
        copy_values(frame->values + phi->incoming, frame_values(frame, &phi->sources[i]),
                    phi->step.result.count);
    }
    return true;
}

static bool do_phi(UNUSED Run *run, Op *op, Frame *frame) {
    copy_values(op->step.results, frame->values + op->incoming, op->step.result.count);
    return true;
}

static bool do_branch(Run *run, Op *op, Frame *frame) {
    const Operand *operands = ir_sources(op->step.instr);
    if (op->source_count == 1)
        return ir_take_edge(run, op, frame, operands);
    const IrValue *condition = op->step.sources[0];
    if (condition->bounded && !condition->marks)
        return ir_fork(run, op, frame);
    return ir_require_exact(run, condition, op->step.line, "branch on") &&
           ir_take_edge(run, op, frame, &operands[condition->bits ? 1 : 2]);
}

static bool do_switch(Run *run, Op *op, Frame *frame) {
    const Operand *operands = ir_sources(op->step.instr), *target = &operands[1];
    const IrValue *value = op->step.sources[0];
    for (uint32_t i = 2; i < op->source_count; i += 2)
        if (op->sources[i].constant->bits == value->bits)
            target = &operands[i + 1];
    return ir_require_exact(run, value, op->step.line, "switch on") &&
           ir_take_edge(run, op, frame, target);
}

static bool do_assume(Run *run, Op *op, UNUSED Frame *frame) {
    const IrStep *step = &op->step;
    return ir_require_exact(run, step->sources[0], step->line, "llvm.assume is given") &&
           (step->sources[0]->bits ||
            ir_stop(run, RUN_UNDEFINED, step->line, "an assumption is false"));
}

static bool do_dead_end(Run *run, Op *op, UNUSED Frame *frame) {
    return ir_stop(run, RUN_UNDEFINED, op->step.line, "%s is reached",
                   op->step.instr->opcode->name);
}

static bool do_unsupported(Run *run, Op *op, UNUSED Frame *frame) {
    return ir_stop(run, RUN_UNSUPPORTED, op->step.line, "%s is not modelled",
                   op->unsupported ? op->unsupported : "this instruction");
}

static bool do_launch_pointer(Run *run, Op *op, Frame *frame) {
    if (op->step.variant == IR_KERNEL_ARGUMENTS && frame->code != run->kernel)
        return ir_stop(run, RUN_UNSUPPORTED, op->step.line,
                       "the kernel's arguments are not modelled in a function that it calls");
    *op->step.results = ir_launch_pointer(run, op->step.variant);
    return true;
}

static void note_origins(const Run *run, const IrStep *step) {
    for (uint32_t i = 0; i < step->source_count; i++)
        for (uint32_t element = 0; element < step->shapes[i].count; element++)
            if (!ir_is_known(&step->sources[i][element]))
                machine_note_origin(run->machine, step->sources[i][element].line);
}

bool ir_check_step(Run *run, const IrStep *step) {
    if (run->env.status == RUN_UNSPECIFIED)
        note_origins(run, step);
    return run->env.status == RUN_OK ||
           ir_stop(run, run->env.status, step->line, "%s%s", run->env.cause,
                   run->env.status == RUN_UNSPECIFIED ? ", for some unspecified bits" : "");
}

static bool do_eval(Run *run, Op *op, UNUSED Frame *frame) {
    ir_evaluate(&op->step);
    if (op->step.results->object && !op->step.results->bases)
        ir_inherit_bases(&op->step);
    if (op->loses_derivations)
        ir_carry_derivations(run, &op->step);
    if (run->env.clamps_overflow)
        ir_free_overflows(&op->step);
    return run->env.status == RUN_OK || ir_check_step(run, &op->step);
}

static ActionFn *const actions[IR_ACTION_COUNT] = {
    [IR_DO_PLAIN] = do_eval,
    [IR_DO_BINARY] = do_eval,
    [IR_DO_CAST] = do_eval,
    [IR_DO_AGGREGATE] = do_eval,
    [IR_DO_ADDRESS] = ir_do_address,
    [IR_DO_ALLOCA] = ir_do_alloca,
    [IR_DO_LOAD] = ir_do_load,
    [IR_DO_STORE] = ir_do_store,
    [IR_DO_UPDATE] = ir_do_update,
    [IR_DO_COMPARE_SWAP] = ir_do_compare_swap,
    [IR_DO_FENCE] = ir_do_fence,
    [IR_DO_PHI] = do_phi,
    [IR_DO_CALL] = do_call,
    [IR_DO_BRANCH] = do_branch,
    [IR_DO_SWITCH] = do_switch,
    [IR_DO_RETURN] = do_return,
    [IR_DO_UNREACHABLE] = do_dead_end,
    [IR_DO_OPAQUE] = do_unsupported,
    [IR_DO_COPY] = ir_do_copy,
    [IR_DO_FILL] = ir_do_fill,
    [IR_DO_MASKED_LOAD] = ir_do_masked,
    [IR_DO_MASKED_STORE] = ir_do_masked,
    [IR_DO_LIFETIME] = ir_do_lifetime,
    [IR_DO_ASSUME] = do_assume,
    [IR_DO_TRAP] = do_dead_end,
    [IR_DO_EXIT] = do_exit,
    [IR_DO_SPACE_TEST] = ir_do_space_test,
    [IR_DO_LAUNCH_POINTER] = do_launch_pointer,
    [IR_DO_MEMORY_BARRIER] = ir_do_fence,
    [IR_DO_BARRIER] = ir_do_barrier,
    [IR_DO_WARP] = ir_do_warp,
    [IR_DO_BUFFER] = ir_do_buffer,
    [IR_DO_LOAD_TO_SHARED] = ir_do_load_to_shared,
    [IR_DO_TRANSPOSED_LOAD] = ir_do_transposed_load,
    [IR_DO_WAIT] = ir_do_wait,
    [IR_DO_SET_MODE] = ir_do_set_mode,
};

/* A thread takes its frame when it first runs, so that one that has ended can hand its own on. */
uint32_t ir_resume(void *context, Thread *thread, uint32_t budget) {
    Run *run = context;
    const ThreadState *state = thread->state;
    run->env.thread = run->thread = thread;
    run->env.clamps_overflow = state->clamps_overflow;
    if (!state->frame &&
        !enter(run, run->kernel, run->arguments, NULL, run->kernel->function->line))
        return 0;
    bool is_observed = run->options->observe || run->options->alter;
    for (uint32_t done = 1; done <= budget; done++) {
        assert(state->frame);
        Frame *frame = state->frame;
        Op *op = frame->next++;
        bind_step(op, frame);
        run->vector_steps +=
            MAX_OF(op->step.result.count, op->step.shapes[0].count) / ELEMENTS_PER_STEP;
        if (!actions[op->action](run, op, frame))
            return done;
        if ((op->has_promises || is_observed) && op->action != IR_DO_CALL &&
            !ir_finish_op(run, op, frame))
            return done;
    }
    return budget;
}
