#include "tests/runners/hardware/x86/native.h"

Bytes native_compile(const char *ir, const char *cpu, const char *level) {
    const char *const options[] = {"-mtriple=x86_64-unknown-linux-gnu",
                                   arena_printf(test_arena(), "-mcpu=%s", cpu),
                                   level,
                                   "-relocation-model=pic",
                                   "-filetype=obj",
                                   NULL};
    return compile_with("llc", options, ir);
}

Opened native_open(const char *ir, const char *cpu, const char *level) {
    Opened opened = must_open(&x86_runner, config_for(ARCH_X86, cpu));
    must_load(opened, native_compile(ir, cpu, level));
    return opened;
}
