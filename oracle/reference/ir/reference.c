/* Binds a launch to an IR kernel, and runs it on the abstract machine. */
#include <inttypes.h>
#include <string.h>

#include "core/exec/unite.h"
#include "core/program/pointer_table.h"
#include "oracle/reference/ir/run.h"

static bool check_argument(ArchFamily family, const Param *param, const Arg *arg, uint32_t index,
                           Error *err) {
    const Type *type = param->flags & (IR_BYVAL | IR_BYREF) ? param->pointee : param->value.type;
    bool is_pointer = arg->kind != ARG_SCALAR && arg->kind != ARG_STRUCT;
    uint64_t size = ir_allocation_size(family, type);
    if (type->kind == TYPE_POINTER && !is_pointer)
        return FAIL(err, "parameter %u is a pointer; give it a buffer, such as u32[64]", index);
    if (arg_size(arg) != size && arg_size(arg) != ir_store_size(family, type))
        return FAIL(err, "parameter %u takes %" PRIu64 " bytes, but its argument has %zu", index,
                    size, arg_size(arg));
    return true;
}

static bool check_launch(const Module *module, const Function *kernel, const Launch *launch,
                         Error *err) {
    if (!launch_fits_params(launch, kernel->params.count))
        return FAIL(err, "%s has %u parameters, but the launch has %u arguments", kernel->name,
                    kernel->params.count, launch->args.count);
    if (module->arch.family != ARCH_X86 && kernel->max_threads &&
        dim3_volume(launch->block) > kernel->max_threads)
        return FAIL(err, "%s allows %u threads in a block, but the launch has %u", kernel->name,
                    kernel->max_threads, dim3_volume(launch->block));
    const uint32_t *required = kernel->required_block;
    if (!block_meets(launch->block, required))
        return FAIL(err, "%s requires --block %u,%u,%u", kernel->name, required[0], required[1],
                    required[2]);
    if (dim3_volume(launch->block) < kernel->min_threads)
        return FAIL(err, "%s requires at least %u threads in a block", kernel->name,
                    kernel->min_threads);
    for (uint32_t i = 0; i < kernel->params.count; i++)
        if (!check_argument(module->arch.family, &kernel->params.items[i], &launch->args.items[i],
                            i, err))
            return false;
    return true;
}

static Location bind_argument(Run *run, const Param *param, uint32_t index) {
    uint32_t count = run->kernel->variables[param->value.index].count;
    IrValue *values = ir_zero_values(&run->arena, count + 1);
    Value address = memory_create_argument(run->machine, index);
    MemoryRef ref = memory_ref(run->machine, address.object);
    if (param->flags & (IR_BYVAL | IR_BYREF)) {
        ObjectSpec spec = {"a parameter", SPACE_GLOBAL,
                           ir_allocation_size(run->family, param->pointee),
                           MAX_OF(param->align, ir_type_alignment(run->family, param->pointee))};
        *values = ir_from_memory(memory_create(run->machine, &spec), 64);
        ir_copy_bytes(memory_ref(run->machine, values->object), ref,
                      arg_size(&run->env.launch->args.items[index]), false);
        memory_make_read_only(run->machine, values->object);
    } else if (count) {
        ir_memory_read(run, ref, 0, param->value.type, values);
    } else {
        ir_stop(run, RUN_UNSUPPORTED, run->kernel->function->line,
                "the type of parameter %u is not modelled", index);
    }
    return (Location){.constant = values, .count = count};
}

static void begin_block(void *context, Arena *arena) {
    Run *run = context;
    run->block_arena = arena;
    run->derivations = (Derivations){.arena = arena};
    ir_create_shared_globals(run);
    if (run->fragments)
        ptx_fragments_begin_block(run->fragments, arena);
}

static void begin_thread(UNUSED void *context, Arena *arena, Thread *thread) {
    thread->state = ARENA_NEW(arena, ThreadState);
}

static uint32_t current_line(UNUSED void *context, const Thread *thread) {
    const ThreadState *state = thread->state;
    return state && state->frame ? state->frame->next->step.line : 0;
}

/* `run` has its module, options and environment. */
static Outcome run_once(Arena *arena, Run *run, uint32_t kernel) {
    const ReferenceOptions *options = run->options;
    const Launch *launch = run->env.launch;
    bool are_calls = run->family == ARCH_X86 && dim3_volume(launch->grid) > 1;
    MachineOptions machine_options = {
        .warp_size = run->module->arch.warp_size,
        .max_steps = options->max_steps ? options->max_steps : REFERENCE_DEFAULT_STEPS,
        .grid_steps = options->max_steps ? 0 : REFERENCE_GRID_STEPS,
        .schedule = run->family == ARCH_X86 ? 0 : options->schedule,
        .log_accesses = options->log_accesses,
        .tolerate_races = options->tolerate_races || are_calls,
        .is_concrete = options->is_concrete,
        .variables = options->variables,
        .known_races = run->known_races,
    };
    run->machine = machine_create(arena, launch, &machine_options);
    run->env.bounds = machine_bounds_pool(run->machine);
    ir_decode_reachable(run, kernel);
    ir_create_globals(run);
    uint32_t param_count = run->kernel->function->params.count;
    run->arguments = ARENA_ARRAY(&run->arena, Location, param_count);
    for (uint32_t i = 0; i < param_count; i++)
        run->arguments[i] = bind_argument(run, &run->kernel->function->params.items[i], i);
    Interpreter interpreter = {.context = run,
                               .begin_block = begin_block,
                               .begin_thread = begin_thread,
                               .resume = ir_resume,
                               .warp_arrived = ir_warp_arrived,
                               .barrier_arrived = ir_barrier_arrived,
                               .is_behind = run->family == ARCH_AMD ? ir_is_behind : NULL,
                               .current_line = current_line};
    Outcome outcome = machine_run(run->machine, &interpreter);
    outcome.bulk_steps = run->vector_steps + run->bulk_bytes / ELEMENTS_PER_STEP;
    arena_free(&run->arena);
    return outcome;
}

/* A run that proves void tells the next one about its races. */
static Outcome run_until_valid(Arena *arena, Run *run, uint32_t kernel) {
    Run again = *run;
    Outcome outcome = run_once(arena, run, kernel);
    ReferenceOptions unobserved = *run->options;
    unobserved.observe = NULL;
    unobserved.observe_access = NULL;
    again.options = &unobserved;
    for (const Machine *last = run->machine; machine_must_rerun(last, &again.known_races);) {
        Run next = again;
        outcome = run_once(arena, &next, kernel);
        last = next.machine;
    }
    return outcome;
}

/* False if they differ in more than the width of their bounds. */
static bool unite_layouts(Arena *arena, Outcome *outcome, const Outcome *flipped) {
    for (uint32_t i = 0; i < outcome->buffer_count; i++)
        if (buffer_unite(arena, &outcome->buffers[i], &flipped->buffers[i]).has_lost)
            return false;
    return true;
}

bool ir_reference_run(Arena *arena, const Module *module, const Launch *launch,
                      const ReferenceOptions *options, Outcome *outcome, Error *err) {
    uint32_t kernel = module_find_kernel(module, launch->kernel, err);
    if (kernel == NO_INDEX || !check_launch(module, &module->functions.items[kernel], launch, err))
        return false;
    ReferenceOptions chosen = options ? *options : (ReferenceOptions){0};
    /* x86 calls the function once for each thread, in order, just as blocks run. */
    Launch calls = *launch;
    calls.grid = (Dim3){dim3_volume(launch->grid) * dim3_volume(launch->block), 1, 1};
    calls.block = (Dim3){1, 1, 1};
    const Run fresh = {
        .module = module,
        .family = module->arch.family,
        .options = &chosen,
        .env = {&module->arch, module->arch.family == ARCH_X86 ? &calls : launch},
    };
    Run run = fresh;
    *outcome = run_until_valid(arena, &run, kernel);
    if (outcome->status != RUN_OK || !run.env.layout_was_compared)
        return true;
    /* A vectorised loop's overlap test may go either way, and must give the same result. */
    run = fresh;
    run.env.flip_layout = true;
    OutputVariableList variables = outcome_variables(arena, outcome, "");
    chosen.observe = NULL;
    chosen.observe_access = NULL;
    chosen.variables = &variables;
    Outcome flipped = run_until_valid(arena, &run, kernel);
    printed_allow_for(&outcome->printed, &flipped.printed);
    if (flipped.status != RUN_OK || !unite_layouts(arena, outcome, &flipped)) {
        outcome->status = RUN_UNSPECIFIED;
        outcome->origins.count = 0;
        outcome->detail = "the result depends on where objects lie in memory";
    }
    return true;
}
