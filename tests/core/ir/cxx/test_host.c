/* Printed kernels, built for the host with UBSan, must run without a trap and agree with the IR. */
#include <dlfcn.h>
#include <string.h>

#include "core/base/file.h"
#include "core/ir/cxx/cxx.h"
#include "generator/features.h"
#include "generator/generator.h"
#include "oracle/reference/reference.h"
#include "tests/core/ir/ir_support.h"

enum { KERNELS = 32, INSTRUCTIONS = 50, PINNED_LLVM = 22 };

#define HEADER "#include <hip/hip_runtime.h>"
#define BIT(name) FEATURE_BIT(FEATURE_##name)
#define ONLY_ON_GPUS                                                                               \
    (FEATURES_LOCKSTEP | FEATURES_SMALL_FLOATS | BIT(INTRINSICS) | BIT(SHARED_MEMORY) |            \
     BIT(ATOMICS) | BIT(PRIVATE_ATOMICS) | BIT(BLOCKS) | BIT(STRUCT_PARAMS) | BIT(ALIASING) |      \
     BIT(REGISTER_LIMIT) | BIT(APPROXIMATIONS))

typedef void HostLaunch(unsigned threads, const uint64_t *arguments);

/* A broken promise is only poison in the IR, so the source must not depend on one. */
static const Module *with_every_promise(const Module *module) {
    Module *copy = module_copy(test_arena(), module);
    LIST_EACH(function, &copy->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                instr->flags |= ir_op_of(instr)->flags & (IR_NSW | IR_NUW | IR_EXACT | IR_NNEG);
            }
        }
    }
    return copy;
}

static void *build_for_host(const Module *const *modules) {
    Text printed = {0}, source = {0};
    cxx_print_batch(modules, KERNELS, NULL, &printed);
    text_append(&source, test_read_file("tests/core/ir/cxx/data/host.hpp").data);
    text_append(&source, strstr(text_string(&printed), HEADER) + strlen(HEADER));
    for (uint32_t i = 0; i < KERNELS; i++)
        text_printf(&source,
                    "extern \"C\" void launch%u(unsigned threads, const Word *words) {\n"
                    "  launch(" BATCH_PREFIX "kernel, threads, words);\n}\n",
                    i, i);
    const char *path = path_join(test_arena(), test_folder(), "kernels.so");
    test_run_llvm(
        PINNED_LLVM,
        arena_printf(test_arena(),
                     "clang -x c++ - -w -shared -fPIC -lm -ffp-contract=off -fsanitize-trap=all "
                     "-fsanitize=undefined,float-cast-overflow -o %s",
                     path),
        text_finish(&source, test_arena()));
    text_free(&printed);
    void *library = dlopen(path, RTLD_NOW);
    REQUIRE(library);
    return library;
}

static void compare_launch(HostLaunch *run, const Module *module, const Launch *launch) {
    enum { OUTPUT = 1 };
    uint64_t arguments[LAUNCH_MAX_ARGS];
    void *buffers[LAUNCH_MAX_ARGS] = {0};
    for (uint32_t i = 0; i < launch->args.count; i++) {
        const Arg *arg = &launch->args.items[i];
        if (arg->kind == ARG_BUFFER)
            buffers[i] = arena_copy(test_arena(), arg->bytes, arg_buffer_bytes(arg));
        arguments[i] = buffers[i] ? (uintptr_t)buffers[i] : arg->bits;
    }
    Outcome expected;
    Error err;
    REQUIRE_OK(reference_run(test_arena(), module, launch, &(ReferenceOptions){0}, &expected, &err),
               err);
    REQUIRE(expected.status == RUN_OK && !expected.buffers[OUTPUT].known);
    run(launch->block.x, arguments);
    assert_memory_equal(buffers[OUTPUT], expected.buffers[OUTPUT].bytes,
                        expected.buffers[OUTPUT].size);
}

TEST(printed_kernels_are_defined_and_right) {
    Kernel kernels[KERNELS];
    const Module *printed[KERNELS];
    for (uint32_t i = 0; i < KERNELS; i++) {
        GeneratorOptions options = {&ir_language,
                                    test_ir_arch("gfx942"),
                                    .seed = i,
                                    .instructions = INSTRUCTIONS,
                                    .disabled = ONLY_ON_GPUS,
                                    .for_source = true};
        kernels[i] = generate_kernel(test_arena(), &options, NULL);
        printed[i] = i % 2 ? with_every_promise(kernels[i].module) : kernels[i].module;
    }
    void *library = build_for_host(printed);
    for (uint32_t i = 0; i < KERNELS; i++) {
        HostLaunch *run;
        *(void **)&run = dlsym(library, arena_printf(test_arena(), "launch%u", i));
        REQUIRE(run);
        LIST_EACH(launch, &kernels[i].launches) {
            compare_launch(run, kernels[i].module, launch);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_kernels_are_defined_and_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
