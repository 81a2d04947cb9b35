#include "tests/runners/hardware/executor/standins.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"

const Vendor nvidia = {&cuda_runner, ARCH_NVIDIA, "sm_90", "CUDA_VISIBLE_DEVICES"};
const Vendor amd = {&hip_runner, ARCH_AMD, "gfx942", "HIP_VISIBLE_DEVICES"};

static const char *log_path;

void standins_reset(void) {
    static const char *const settings[] = {"STANDIN_GPUS",        "STANDIN_VERSION",
                                           "STANDIN_WATCHDOG",    "STANDIN_MAX_THREADS",
                                           "STANDIN_FAULT",       "STANDIN_FAULT_GPU",
                                           "STANDIN_FAULT_TIMES", "CUDA_VISIBLE_DEVICES",
                                           "HIP_VISIBLE_DEVICES", "LANESMITH_DRIVER_TIMEOUT",
                                           "STANDIN_STACK_NEED",  "STANDIN_STACK_MOST",
                                           "STANDIN_NO_HOSTCALL"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        unsetenv(settings[i]);
    Error err;
    log_path = path_join(test_arena(), test_folder(), "events");
    REQUIRE_OK(file_write(log_path, bytes_of_string(""), &err), err);
    setenv("STANDIN_LOG", log_path, true);
    setenv("STANDIN_CANNED", "1", true);
    setenv("LANESMITH_CUDA_LIBRARY", TEST_BUILD "/tests/runners/standin/cuda_standin.so", true);
    setenv("LANESMITH_HIP_LIBRARY", TEST_BUILD "/tests/runners/standin/hip_standin.so", true);
}

void standins_inject(const char *fault, unsigned times) {
    setenv("STANDIN_FAULT", fault, true);
    if (times)
        setenv("STANDIN_FAULT_TIMES", arena_printf(test_arena(), "%u", times), true);
}

const char *standins_events(void) {
    char *events = arena_string(test_arena(), test_read_file(log_path).data);
    for (char *newline = events; (newline = strchr(newline, '\n'));)
        *newline = newline[1] ? ' ' : '\0';
    REQUIRE(!strstr(events, "misuse"));
    return events;
}

unsigned standins_count(const char *event) {
    unsigned count = 0;
    for (char *rest = arena_string(test_arena(), standins_events()), *word;
         (word = strsep(&rest, " "));)
        count += string_equal(word, event);
    return count;
}

RunnerConfig vendor_config(const Vendor *vendor) {
    return config_for(vendor->family, vendor->arch);
}

Bytes vendor_compile(const Vendor *vendor, const char *source, const char *option) {
    if (vendor == &nvidia) {
        const char *head = ".version 8.0\n.target sm_80\n.address_size 64\n";
        return compile_with("ptxas", (const char *const[]){"-arch=sm_90", option, NULL},
                            arena_printf(test_arena(), "%s%s", head, source));
    }
    const char *const options[] = {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj",
                                   option ? option : "--amdhsa-code-object-version=5", NULL};
    return compile_with("llc", options, source);
}

Bytes vendor_image(const Vendor *vendor, bool has_variable) {
    static const char *const sources[][2] = {
        [ARCH_NVIDIA] = {".entry scale() { ret; }\n.entry fault() { ret; }\n",
                         ".visible .global .u32 runs;\n.entry count() { ret; }\n"},
        [ARCH_AMD] = {"define amdgpu_kernel void @scale() { ret void }\n"
                      "define amdgpu_kernel void @fault() { ret void }\n",
                      "@runs = addrspace(1) global i32 0\n"
                      "define amdgpu_kernel void @count() { ret void }\n"},
    };
    static Bytes images[COUNT_OF(sources)][2];
    Bytes *image = &images[vendor->family][has_variable];
    if (!image->size)
        *image = vendor_compile(vendor, sources[vendor->family][has_variable], NULL);
    return *image;
}

Opened vendor_open(const Vendor *vendor, const char *shared_executor) {
    RunnerConfig config = vendor_config(vendor);
    config.shared_executor = shared_executor;
    Opened opened = must_open(vendor->runner, config);
    must_load(opened, vendor_image(vendor, false));
    return opened;
}

void assert_scales(Opened opened) {
    assert_string_equal(words_of(must_run(opened, "scale", SCALE_LAUNCH), 1), SCALED);
}
