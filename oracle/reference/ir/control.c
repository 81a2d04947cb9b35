/* The interpreter's loop, with branches, calls and returns. */
#include <assert.h>
#include <inttypes.h>

#include "oracle/reference/ir/interpreter.h"

enum { MAX_CALL_DEPTH = 4096, MAX_FRAME_BYTES = 1 << 30 };

static void copy_values(IrValue *to, const IrValue *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        to[i] = from[i];
}

static Frame *push_frame(Run *run, Routine *routine, uint32_t line) {
    ThreadState *thread = run_thread(run);
    Frame *frame = routine->spare_frames, *caller = thread->frame;
    run->frame_bytes += frame ? 0 : routine->slot_count * sizeof(IrValue);
    if (run->frame_bytes > MAX_FRAME_BYTES || (caller && caller->depth == MAX_CALL_DEPTH)) {
        ir_stop(run, RUN_UNSUPPORTED, line, "the threads' stacks pass %u calls, or 1 GiB in all",
                MAX_CALL_DEPTH);
        return NULL;
    }
    if (frame) {
        routine->spare_frames = frame->caller;
    } else {
        frame = ARENA_NEW(&run->arena, Frame);
        frame->routine = routine;
        frame->values = ARENA_ARRAY(&run->arena, IrValue, routine->slot_count + 1);
    }
    frame->caller = caller;
    frame->next = routine->actions;
    frame->depth = caller ? caller->depth + 1 : 1;
    machine_note_call(run->machine, frame->depth);
    frame->alloca_bytes = caller ? caller->alloca_bytes : 0;
    frame->aliased = caller ? caller->aliased : NO_OBJECT;
    return thread->frame = frame;
}

static void pop_frame(Run *run) {
    Frame *frame = run_thread(run)->frame;
    ir_release_stack(run, frame);
    run_thread(run)->frame = frame->caller;
    frame->caller = frame->routine->spare_frames;
    frame->routine->spare_frames = frame;
}

static IrValue *param_values(const Frame *frame, const Param *param) {
    return frame->values + frame->routine->variables[param->value.index].slot;
}

static void note_aliasing(Frame *frame, const Param *param) {
    uint32_t object = param_values(frame, param)->object;
    LIST_EACH(other, &frame->routine->function->params) {
        if (other != param && other->value.type->kind == TYPE_POINTER && object != NO_OBJECT &&
            param_values(frame, other)->object == object)
            frame->aliased = object;
    }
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
    return pointer->unknown || (offset <= size && size - offset >= param->dereferenceable) ||
           ir_stop(run, RUN_UNDEFINED, line,
                   "a parameter is dereferenceable(%" PRIu64 "), but points at offset %" PRId64
                   " of %zu bytes",
                   param->dereferenceable, (int64_t)offset, size);
}

/* `arguments` lie in the current frame, but for a kernel's. `operands` has their attributes, or is
 * NULL. */
static bool enter(Run *run, Routine *routine, const Location *arguments, const Operand *operands,
                  uint32_t line) {
    const Frame *caller = run_thread(run)->frame;
    const ParamList *params = &routine->function->params;
    Frame *frame = push_frame(run, routine, line);
    for (uint32_t i = 0; frame && i < params->count; i++) {
        Param param = params->items[i];
        IrValue *values = param_values(frame, &param);
        if (routine->variables[param.value.index].count != arguments[i].count)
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
    LIST_EACH(param, params) {
        if (frame && param->flags & IR_NOALIAS)
            note_aliasing(frame, param);
    }
    return frame;
}

static Routine *find_callee(const Run *run, const Action *action) {
    const Operand *callee = ir_sources(action->step.instr);
    const IrValue *address = action->step.sources[0];
    uint32_t symbols = run->module->symbols.count;
    if (callee->kind == OPERAND_FUNCTION)
        return &run->routines[callee->index];
    LIST_EACH(global, &run->reached) {
        if (*global >= symbols && !address->unknown &&
            run->addresses[*global].bits == address->bits)
            return &run->routines[*global - symbols];
    }
    if (!address->unknown || ir_require_exact(run, address, action->step.line, "call to"))
        ir_stop(run, RUN_UNDEFINED, action->step.line, "call to an address that is no function's");
    return NULL;
}

static bool call_fits(const Instr *call, const Function *callee) {
    const Type *result = callee->results.count ? callee->results.items->value.type : type_void();
    bool fits = result == ir_result_type(call) && ir_source_count(call) == callee->params.count + 1;
    for (uint32_t i = 0; fits && i < callee->params.count; i++)
        fits = ir_sources(call)[i + 1].type == callee->params.items[i].value.type;
    return fits;
}

static bool run_call(Run *run, Action *action, UNUSED Frame *frame) {
    const Instr *instr = action->step.instr;
    Routine *routine = find_callee(run, action);
    if (!routine)
        return false;
    const Function *callee = routine->function;
    if (!routine->actions || callee->flags & IR_VARIADIC)
        return ir_stop(run, RUN_UNSUPPORTED, instr->line, "@%s is not modelled", callee->name);
    if (!call_fits(instr, callee))
        return ir_stop(run, RUN_UNDEFINED, instr->line, "the call does not have the type of @%s",
                       callee->name);
    return enter(run, routine, action->sources + 1, ir_sources(instr) + 1, instr->line);
}

static bool run_exit(Run *run, UNUSED Action *action, UNUSED Frame *frame) {
    while (run_thread(run)->frame)
        pop_frame(run);
    machine_exit_thread(run->machine, run->thread);
    return false;
}

static bool run_return(Run *run, Action *action, Frame *frame) {
    Frame *caller = frame->caller;
    if (!caller)
        return run_exit(run, action, frame);
    const Action *call = caller->next - 1;
    if (action->source_count) {
        IrValue *results = caller->values + call->result;
        copy_values(results, action->step.sources[0], call->step.result.count);
        if (!ir_keep_promises(run, frame->routine->function->results.items, results,
                              action->step.line))
            return false;
    }
    pop_frame(run);
    return ir_finish_action(run, call, caller);
}

/* All of a block's phis take their values at once, so these wait in slots of their own. */
static bool jump(const Run *run, const Action *branch, Frame *frame, const Operand *target) {
    frame->next = frame->routine->actions + frame->routine->block_starts[target->index];
    for (const Action *phi = frame->next; phi->form == IR_DO_PHI; phi++) {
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

static bool run_phi(UNUSED Run *run, Action *action, Frame *frame) {
    copy_values(action->step.results, frame->values + action->incoming, action->step.result.count);
    return true;
}

static bool run_branch(Run *run, Action *action, Frame *frame) {
    const Operand *operands = ir_sources(action->step.instr);
    if (action->source_count == 1)
        return jump(run, action, frame, operands);
    const IrValue *condition = action->step.sources[0];
    return ir_require_exact(run, condition, action->step.line, "branch on") &&
           jump(run, action, frame, &operands[condition->bits ? 1 : 2]);
}

static bool run_switch(Run *run, Action *action, Frame *frame) {
    const Operand *operands = ir_sources(action->step.instr), *target = &operands[1];
    const IrValue *value = action->step.sources[0];
    for (uint32_t i = 2; i < action->source_count; i += 2)
        if (action->sources[i].constant->bits == value->bits)
            target = &operands[i + 1];
    return ir_require_exact(run, value, action->step.line, "switch on") &&
           jump(run, action, frame, target);
}

static bool run_assume(Run *run, Action *action, UNUSED Frame *frame) {
    const IrStep *step = &action->step;
    return ir_require_exact(run, step->sources[0], step->line, "llvm.assume is given") &&
           (step->sources[0]->bits ||
            ir_stop(run, RUN_UNDEFINED, step->line, "an assumption is false"));
}

static bool run_dead_end(Run *run, Action *action, UNUSED Frame *frame) {
    return ir_stop(run, RUN_UNDEFINED, action->step.line, "%s is reached",
                   action->step.instr->opcode->name);
}

static bool run_unsupported(Run *run, Action *action, UNUSED Frame *frame) {
    return ir_stop(run, RUN_UNSUPPORTED, action->step.line, "%s is not modelled",
                   action->unsupported ? action->unsupported : "this instruction");
}

static bool run_launch_pointer(Run *run, Action *action, UNUSED Frame *frame) {
    *action->step.results = ir_launch_pointer(run, action->step.variant);
    return true;
}

bool ir_check_step(Run *run, const IrStep *step) {
    return run->world.status == RUN_OK ||
           ir_stop(run, run->world.status, step->line, "%s%s", run->world.cause,
                   run->world.status == RUN_UNSPECIFIED ? ", for some unspecified bits" : "");
}

static bool run_meaning(Run *run, Action *action, UNUSED Frame *frame) {
    ir_evaluate(&action->step);
    return ir_check_step(run, &action->step);
}

static ActionFn *const runners[IR_ACTION_COUNT] = {
    [IR_DO_PLAIN] = run_meaning,
    [IR_DO_BINARY] = run_meaning,
    [IR_DO_CAST] = run_meaning,
    [IR_DO_AGGREGATE] = run_meaning,
    [IR_DO_ADDRESS] = ir_run_address,
    [IR_DO_ALLOCA] = ir_run_alloca,
    [IR_DO_LOAD] = ir_run_load,
    [IR_DO_STORE] = ir_run_store,
    [IR_DO_UPDATE] = ir_run_update,
    [IR_DO_COMPARE_SWAP] = ir_run_compare_swap,
    [IR_DO_FENCE] = ir_run_fence,
    [IR_DO_PHI] = run_phi,
    [IR_DO_CALL] = run_call,
    [IR_DO_BRANCH] = run_branch,
    [IR_DO_SWITCH] = run_switch,
    [IR_DO_RETURN] = run_return,
    [IR_DO_UNREACHABLE] = run_dead_end,
    [IR_DO_OPAQUE] = run_unsupported,
    [IR_DO_COPY] = ir_run_copy,
    [IR_DO_FILL] = ir_run_fill,
    [IR_DO_MASKED_LOAD] = ir_run_masked,
    [IR_DO_MASKED_STORE] = ir_run_masked,
    [IR_DO_LIFETIME] = ir_run_lifetime,
    [IR_DO_ASSUME] = run_assume,
    [IR_DO_TRAP] = run_dead_end,
    [IR_DO_EXIT] = run_exit,
    [IR_DO_SPACE_TEST] = ir_run_space_test,
    [IR_DO_LAUNCH_POINTER] = run_launch_pointer,
    [IR_DO_MEMORY_BARRIER] = ir_run_fence,
    [IR_DO_BARRIER] = ir_run_barrier,
    [IR_DO_WARP] = ir_run_warp,
};

/* A thread takes its frame when it first runs, so that one that has ended can hand its own on. */
uint32_t ir_resume(void *context, Thread *thread, uint32_t budget) {
    Run *run = context;
    const ThreadState *state = thread->state;
    run->world.thread = run->thread = thread;
    if (!state->frame &&
        !enter(run, run->kernel, run->arguments, NULL, run->kernel->function->line))
        return 0;
    bool is_observed = run->options->observe;
    for (uint32_t done = 1; done <= budget; done++) {
        assert(state->frame);
        Frame *frame = state->frame;
        Action *action = frame->next++;
        bind_step(action, frame);
        run->vector_steps +=
            MAX_OF(action->step.result.count, action->step.shapes[0].count) / ELEMENTS_PER_STEP;
        if (!runners[action->form](run, action, frame))
            return done;
        if ((action->has_promises || is_observed) && action->form != IR_DO_CALL &&
            !ir_finish_action(run, action, frame))
            return done;
    }
    return budget;
}
