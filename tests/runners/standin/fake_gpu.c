#include "tests/runners/standin/fake_gpu.h"

#include <elf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runners/hardware/executor/driver.h"
#include "runners/hardware/executor/known_answer.h"
#include "tests/runners/standin/emulation.h"

enum {
    MAX_GPUS = 16,
    NONE = -1,
    POLLS_PER_RUN = 2,
    FIRST_STICKY = 700,
    DEFAULT_STACK_BYTES = 1024
};
#define MEMORY_ADDRESS UINT64_C(0x7f1200000000)

struct FakeModule {
    const void *given;
    void *copy;
    size_t size;
    FakeVariables variables;
    uint32_t runs;
    FakeFunction function; /* the last that was looked up */
};

static struct {
    bool is_started;
    int count, selected;
    const char *archs[MAX_GPUS];
    int numbers[MAX_GPUS]; /* in STANDIN_GPUS */
    int modules;
    const FakeModule *asked; /* the last that was asked for a variable, while it is loaded */
    uint8_t *memory;
    size_t memory_size, stack_limit;
    bool is_uploaded, is_in_flight, is_checking, has_sticky_error;
    void **parameters; /* of the kernel in flight */
    int polls_left, pending_result;
} gpu = {.selected = NONE, .stack_limit = DEFAULT_STACK_BYTES};

static int code_of(const char *action) {
    return (int)strtol(action, NULL, 10);
}

static int report(int code) {
    gpu.has_sticky_error =
        gpu.has_sticky_error || (code >= FIRST_STICKY && code != DRIVER_OUT_OF_RESOURCES &&
                                 code != DRIVER_INVALID_CLUSTER_SIZE);
    return code;
}

static int injected(const char *step) {
    return report(code_of(fake_fault(step, gpu.selected == NONE ? 0 : gpu.numbers[gpu.selected])));
}

static void require_idle(void) {
    FAKE_REQUIRE(gpu.selected != NONE, "a GPU must be selected first");
    FAKE_REQUIRE(!gpu.has_sticky_error, "after a sticky error the process must be replaced");
    FAKE_REQUIRE(!gpu.is_in_flight, "the kernel in flight must be waited for");
}

int fake_init(const char *prefix, const char *visible) {
    fake_log("init");
    static char list[FAKE_NAME_BYTES];
    const char *given = getenv("STANDIN_GPUS"), *all[MAX_GPUS];
    snprintf(list, sizeof list, "%s", given ? given : "sm_90,gfx942");
    int total = 0;
    for (char *rest = list, *arch; total < MAX_GPUS && (arch = strsep(&rest, ","));)
        if (strncmp(arch, prefix, strlen(prefix)) == 0)
            all[total++] = arch;
    for (gpu.count = 0; gpu.count < total; gpu.count++) {
        char *end = NULL;
        long number = visible ? strtol(visible, &end, 10) : gpu.count;
        if (number < 0 || number >= total || (visible && end == visible))
            break;
        visible = visible ? end + (*end == ',') : NULL;
        gpu.archs[gpu.count] = all[number];
        gpu.numbers[gpu.count] = (int)number;
    }
    int code = gpu.count && !fake_gpu_is_lost() ? injected("init") : DRIVER_NO_DEVICE;
    gpu.is_started = code == DRIVER_SUCCESS;
    return code;
}

int fake_count(int *count) {
    FAKE_REQUIRE(gpu.is_started, "the driver must be started first");
    *count = gpu.count;
    return DRIVER_SUCCESS;
}

const char *fake_arch(int index) {
    FAKE_REQUIRE(gpu.is_started, "the driver must be started first");
    return index >= 0 && index < gpu.count ? gpu.archs[index] : NULL;
}

int fake_select(int index) {
    if (!fake_arch(index))
        return DRIVER_INVALID_DEVICE;
    gpu.selected = index;
    return injected("select");
}

void fake_deselect(void) {
    FAKE_REQUIRE(!gpu.modules && !gpu.memory, "modules and memory must be given back");
    gpu.selected = NONE;
    fake_log("deselect");
}

static size_t elf_size(const Elf64_Ehdr *header) {
    return MAX_OF(header->e_shoff + (size_t)header->e_shnum * header->e_shentsize,
                  header->e_phoff + (size_t)header->e_phnum * header->e_phentsize);
}

static bool has_symbol(const void *image, size_t size, const char *name) {
    return memmem(image, size, name, strlen(name) + 1) != NULL;
}

int fake_load(FakeModule **module, const void *image, unsigned machine) {
    require_idle();
    const Elf64_Ehdr *header = image;
    FAKE_REQUIRE(memcmp(image, ELFMAG, SELFMAG) == 0, "only machine code may be loaded");
    if (header->e_machine != machine || header->e_type == ET_REL)
        return DRIVER_INVALID_IMAGE;
    size_t size = elf_size(header);
    int code = has_symbol(image, size, KNOWN_ANSWER_KERNEL) ? DRIVER_SUCCESS : injected("load");
    if (code)
        return code;
    fake_log("load");
    void *copy = malloc(size);
    *module = malloc(sizeof **module);
    FAKE_REQUIRE(copy && *module, "memory must not run out");
    **module = (FakeModule){image, memcpy(copy, image, size), size, fake_variables_of(image)};
    gpu.modules++;
    return DRIVER_SUCCESS;
}

int fake_unload(FakeModule *module) {
    require_idle();
    FAKE_REQUIRE(memcmp(module->given, module->copy, module->size) == 0,
                 "an image must be kept until it is unloaded");
    fake_log("unload");
    gpu.asked = gpu.asked == module ? NULL : gpu.asked;
    fake_variables_free(module->variables);
    free(module->copy);
    free(module);
    gpu.modules--;
    return DRIVER_SUCCESS;
}

int fake_find(FakeFunction **function, FakeModule *module, const char *name) {
    require_idle();
    if (!has_symbol(module->copy, module->size, name))
        return DRIVER_NOT_FOUND;
    *function = &module->function;
    **function = (FakeFunction){module};
    snprintf((*function)->name, sizeof(*function)->name, "%s", name);
    return DRIVER_SUCCESS;
}

int fake_find_variable(uint64_t *address, size_t *size, FakeModule *module, const char *name) {
    require_idle();
    gpu.asked = module;
    LIST_EACH(variable, &module->variables) {
        if (strcmp(variable->name, name) != 0)
            continue;
        *address = (uintptr_t)variable->bytes;
        *size = variable->size;
        return DRIVER_SUCCESS;
    }
    return DRIVER_NOT_FOUND;
}

bool fake_mentions(const FakeFunction *function, const char *text) {
    return memmem(function->module->copy, function->module->size, text, strlen(text)) != NULL;
}

int fake_set_stack_limit(size_t size) {
    require_idle();
    int code = injected("limit");
    if (code)
        return code;
    gpu.stack_limit = MIN_OF(size, (size_t)fake_setting("STANDIN_STACK_MOST", INT_MAX));
    char event[FAKE_NAME_BYTES];
    snprintf(event, sizeof event, "stack=%zu", gpu.stack_limit);
    fake_log(event);
    return DRIVER_SUCCESS;
}

size_t fake_stack_limit(void) {
    return gpu.stack_limit;
}

int fake_allocate(uint64_t *address, size_t size) {
    require_idle();
    FAKE_REQUIRE(!gpu.memory, "the stand-in has room for one allocation");
    int code = size ? injected("allocate") : DRIVER_INVALID_VALUE;
    if (code)
        return code;
    gpu.memory = malloc(size);
    gpu.memory_size = size;
    *address = MEMORY_ADDRESS;
    return gpu.memory ? DRIVER_SUCCESS : DRIVER_OUT_OF_MEMORY;
}

static uint8_t *memory_at(uint64_t address, size_t size) {
    FakeVariables variables = gpu.asked ? gpu.asked->variables : (FakeVariables){0};
    LIST_EACH(variable, &variables) {
        if (address == (uintptr_t)variable->bytes && size <= variable->size)
            return variable->bytes;
    }
    uint64_t offset = address - MEMORY_ADDRESS;
    FAKE_REQUIRE(gpu.memory && offset <= gpu.memory_size && size <= gpu.memory_size - offset,
                 "an address must be a variable's, or lie in the allocation");
    return gpu.memory + offset;
}

int fake_release(uint64_t address) {
    require_idle();
    FAKE_REQUIRE(gpu.memory && address == MEMORY_ADDRESS, "only an allocation can be freed");
    free(gpu.memory);
    gpu.memory = NULL;
    return DRIVER_SUCCESS;
}

int fake_upload(uint64_t to, const void *from, size_t size) {
    require_idle();
    memcpy(memory_at(to, size), from, size);
    gpu.is_uploaded = true;
    return DRIVER_SUCCESS;
}

int fake_download(void *to, uint64_t from, size_t size) {
    require_idle();
    memcpy(to, memory_at(from, size), size);
    return gpu.is_checking ? DRIVER_SUCCESS : injected("download");
}

static uint8_t *parameter_target(void **parameters, int index, size_t size) {
    uint64_t address;
    FAKE_REQUIRE(parameters[index], "this needs a kernel with two buffers");
    memcpy(&address, parameters[index], sizeof address);
    return memory_at(address, size);
}

/* Two names are special: `fault` traps, and `count` adds the module's earlier runs, and
 * `factor` to the first byte of each variable. */
static int run_canned(const FakeFunction *function, unsigned threads, void **parameters) {
    if (strcmp(function->name, "fault") == 0)
        return DRIVER_LAUNCH_FAILED;
    const uint32_t *in = (void *)parameter_target(parameters, 0, threads * sizeof *in);
    uint32_t *out = (void *)parameter_target(parameters, 1, threads * sizeof *out);
    uint32_t factor = *(const uint32_t *)parameters[2];
    uint32_t earlier = 0;
    if (strcmp(function->name, "count") == 0) {
        earlier = function->module->runs++;
        LIST_EACH(variable, &function->module->variables) {
            variable->bytes[0] += (uint8_t)factor;
        }
    }
    for (unsigned thread = 0; thread < threads; thread++)
        out[thread] = in[thread] * factor + thread + earlier;
    return DRIVER_SUCCESS;
}

static int run_emulated(const FakeFunction *function, const FakeShape *shape, void **parameters) {
    EmulationRequest request = {.shape = *shape,
                                .image_size = function->module->size,
                                .memory_address = MEMORY_ADDRESS,
                                .memory_size = gpu.memory_size,
                                .variables = function->module->variables};
    snprintf(request.arch, sizeof request.arch, "%s", gpu.archs[gpu.selected]);
    snprintf(request.kernel, sizeof request.kernel, "%s", function->name);
    return fake_emulate(&request, function->module->copy, parameters, gpu.memory);
}

int fake_launch(const FakeFunction *function, const FakeShape *shape, void **parameters) {
    require_idle();
    FAKE_REQUIRE(gpu.is_uploaded, "memory must be written afresh before each launch");
    gpu.is_checking = strcmp(function->name, KNOWN_ANSWER_KERNEL) == 0;
    int code = gpu.is_checking ? DRIVER_SUCCESS : injected("launch");
    if (code)
        return code;
    fake_log(gpu.is_checking ? "check" : "run");
    gpu.is_uploaded = false;
    gpu.is_in_flight = true;
    gpu.polls_left = POLLS_PER_RUN;
    gpu.parameters = parameters;
    gpu.pending_result = gpu.is_checking || getenv("STANDIN_CANNED")
                             ? run_canned(function, shape->block[0], parameters)
                             : run_emulated(function, shape, parameters);
    if (!gpu.is_checking && gpu.stack_limit < (size_t)fake_setting("STANDIN_STACK_NEED", 0))
        gpu.pending_result = DRIVER_ILLEGAL_ADDRESS;
    return DRIVER_SUCCESS;
}

/* Faults strike while the caller waits. `wrong` and `overrun` act on the second parameter. */
static void finish_kernel(void) {
    const char *action = fake_fault(gpu.is_checking ? "check" : "run", gpu.numbers[gpu.selected]);
    if (strcmp(action, "hang") == 0)
        gpu.pending_result = DRIVER_NOT_READY;
    else if (strcmp(action, "wrong") == 0)
        *parameter_target(gpu.parameters, 1, 1) ^= 1;
    else if (strcmp(action, "overrun") == 0)
        parameter_target(gpu.parameters, 1, 1)[-1] ^= 1;
    else if (*action)
        gpu.pending_result = code_of(action);
}

int fake_query(void) {
    FAKE_REQUIRE(!gpu.has_sticky_error, "after a sticky error the process must be replaced");
    if (gpu.polls_left > 0 && --gpu.polls_left == 0)
        finish_kernel();
    return gpu.polls_left > 0 ? DRIVER_NOT_READY : report(gpu.pending_result);
}

int fake_synchronize(void) {
    FAKE_REQUIRE(fake_query() != DRIVER_NOT_READY, "waiting for a kernel may never return");
    gpu.is_in_flight = false;
    return gpu.pending_result;
}

int fake_wait(void) {
    while (gpu.polls_left > 0)
        fake_query();
    return fake_synchronize();
}
