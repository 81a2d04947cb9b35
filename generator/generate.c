#include "generator/generator.h"
#include "oracle/judge/judge.h"

#include <assert.h>

#include "generator/flow.h"
#include "generator/pool.h"
#include "generator/storage.h"

enum {
    DEFAULT_LAUNCHES = 2,
    SINGLE_THREAD_LAUNCHES = 12, /* each tries the code on one input only */
};

static const Dialect *const dialects[] = {&ptx_dialect, &ir_dialect};

const Dialect *dialect_of(const Language *language) {
    uint32_t index = 0;
    while (index + 1 < COUNT_OF(dialects) && dialects[index]->language != language)
        index++;
    assert(dialects[index]->language == language);
    return dialects[index];
}

FeatureSet generator_features(const GeneratorOptions *options) {
    FeatureSet features = dialect_of(options->language)->features(&options->arch);
    if (options->for_source)
        features &= ~FEATURE_BIT(FEATURE_MATRIX);
    return options->for_nvvm ? features & ~FEATURES_SMALL_FLOATS : features;
}

static uint32_t draw_within(Random *random, PercentRange range) {
    return random_between(random, range.least, range.most);
}

static Style draw_style(Random *random) {
    Style style;
    style.constants = draw_within(random, gen_policy.style.constants);
    style.recency = draw_within(random, gen_policy.style.recency);
    style.refolds = draw_within(random, gen_policy.style.refolds);
    style.uniform = RANDOM_PICK(random, gen_policy.style.uniform);
    style.stores = draw_within(random, gen_policy.style.stores);
    return style;
}

static void generate_helper(Generator *gen, Helpers *helpers, uint32_t instructions) {
    Helper *helper = &helpers->items[helpers->count];
    FunctionSignature *signature = &helper->signature;
    *signature = (FunctionSignature){.name = arena_printf(gen->arena, "helper%u", helpers->count),
                                     .result = type_bits(draw_width(gen) == 64 ? 64 : 32),
                                     .params = {type_pointer(SPACE_GLOBAL), type_bits(32)},
                                     .param_count = 2};
    for (uint32_t more = random_below(gen->random, 3); more > 0; more--)
        signature->params[signature->param_count++] = type_bits(draw_width(gen));
    flow_begin_function(gen, signature, helpers);
    Operand row = gen->dialect->parameter(gen, 0, NO_INDEX, signature->params[0]);
    step_begin_varying(gen);
    for (uint32_t i = 1; i < signature->param_count; i++)
        pool_add(gen, gen->dialect->parameter(gen, i, NO_INDEX, signature->params[i]));
    storage_begin_helper(gen, row);
    flow_finish_function(gen, gen->emitted + instructions);
    helper->function = gen->function;
    helpers->count++;
}

static void generate_functions(Generator *gen, const Arguments *arguments, uint32_t instructions) {
    Helpers helpers = {0};
    if (has_feature(gen, FEATURE_CALLS))
        for (uint32_t count = chance(gen, gen_policy.size.two_helpers) ? MAX_HELPERS : 1; count > 0;
             count--)
            generate_helper(gen, &helpers, instructions / gen_policy.size.helper_divisor);
    flow_begin_function(gen, &arguments->signature, &helpers);
    storage_begin_kernel(gen, arguments);
    if (has_feature(gen, FEATURE_PROMISES) && !has_feature(gen, FEATURE_REGISTER_LIMIT) &&
        thread_count(gen) > 1 && chance(gen, 50))
        current_function(gen)->max_threads = dim3_volume(gen->block_size);
    flow_finish_function(gen,
                         (uint32_t)((uint64_t)instructions * gen_policy.size.statements / 100));
}

GeneratorOptions generator_options_for_target(const Target *target) {
    return (GeneratorOptions){.language = target_language(target),
                              .arch = target->arch,
                              .for_source = target->as_cxx,
                              .for_nvvm = target_uses_nvvm(target),
                              .is_unoptimised = !target->level};
}

GeneratorOptions generator_options_for(const Judge *judge) {
    GeneratorOptions options = generator_options_for_target(judge_target(judge));
    options.compiler_major = judge_print_options(judge).compiler_major;
    options.newest_ptx = judge_print_options(judge).newest_ptx;
    options.compiler_version = judge_compiler_version(judge);
    return options;
}

Kernel generate_kernel(Arena *arena, const GeneratorOptions *options, FeatureSet *used) {
    Arena scratch = {0};
    Random random = random_seeded(options->seed);
    const Dialect *dialect = dialect_of(options->language);
    FeatureSet supported = generator_features(options);
    Generator gen = {.arena = arena, .scratch = &scratch, .random = &random, .dialect = dialect};
    gen.module = module_create(arena, options->language, &options->arch);
    gen.compiler_major = options->compiler_major;
    gen.newest_ptx = options->newest_ptx;
    gen.for_nvvm = options->for_nvvm;
    gen.for_source = options->for_source;
    gen.workarounds = workarounds_for(options);
    gen.filter = &options->filter;
    FeatureSet required = options->required;
    if (options->for_source && chance(&gen, gen_policy.ir_records.kernels))
        required |= FEATURE_BIT(FEATURE_AGGREGATES);
    gen.mix = feature_mix_draw(&random, supported & ~options->disabled, required, gen.workarounds);
    gen.style = draw_style(&random);
    geometry_draw(&gen, supported & FEATURE_BIT(FEATURE_BLOCKS));
    dialect->begin_module(&gen);

    uint32_t instructions = random_between(&random, gen_policy.size.fewest_instructions,
                                           gen_policy.size.most_instructions);
    Arguments arguments = arguments_draw(&gen);
    generate_functions(&gen, &arguments,
                       options->instructions ? options->instructions : instructions);

    Kernel kernel = {.module = gen.module};
    uint32_t usual = thread_count(&gen) > 1 ? DEFAULT_LAUNCHES : SINGLE_THREAD_LAUNCHES;
    uint32_t launches = options->launches ? options->launches : usual;
    for (uint32_t ordinal = 0; ordinal < launches; ordinal++)
        LIST_PUSH(arena, &kernel.launches, launch_draw(&gen, &arguments, ordinal));
    if (used)
        *used = gen.used;
    arena_free(&scratch);
    return kernel;
}
