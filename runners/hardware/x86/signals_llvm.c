#include "runners/hardware/x86/signals.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>

#include "runners/hardware/x86/buffers.h"
#include "runners/hardware/x86/call.h"
#include "runners/hardware/x86/instruction.h"
#include "runners/hardware/x86/loader.h"
#include "runners/hardware/x86/trace.h"

enum { HANDLER_STACK_BYTES = 1 << 18, PLACE_BYTES = 48, LONGEST_LIMIT_SECONDS = 1 << 24 };

static const int handled_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGPROF};

static volatile sig_atomic_t is_in_kernel, was_cut_short;
static siginfo_t last_signal;
static uintptr_t last_program_counter;
static double limit_seconds;

static _Noreturn void end_with_bad_access(uintptr_t address, const char *place) {
    const char *symbol = loader_missing_symbol(address);
    uint32_t argument;
    ptrdiff_t offset;
    if (symbol)
        device_end_run(RUN_UNSUPPORTED, "it needs %s, which no runtime library here has", symbol);
    if (call_overflowed_stack(address))
        device_end_run(RUN_UNSUPPORTED, "it needs more stack than the x86 runner has");
    if (buffers_locate(address, &argument, &offset))
        device_end_run(RUN_FAULT, "access outside argument %u, at offset %td, %s", argument, offset,
                       place);
    device_end_run(RUN_FAULT, "bad or misaligned memory access %s", place);
}

/* An instruction that exists, but not on this CPU, says nothing about the compiler. */
static _Noreturn void end_with_illegal_instruction(uintptr_t address, const char *place) {
    X86Instruction instruction = instruction_decode(address);
    if (string_starts_with(instruction.mnemonic, "ud"))
        device_end_run(RUN_FAULT, "trap %s", place);
    device_end_run(RUN_UNSUPPORTED, "this CPU lacks the instruction %s %s",
                   instruction.mnemonic[0] ? instruction.mnemonic : "(unknown)", place);
}

static _Noreturn void end_run(const siginfo_t *info, uintptr_t program_counter) {
    char place[PLACE_BYTES] = "outside the kernel's code";
    uint32_t offset = loader_code_offset(program_counter);
    if (offset != OUTSIDE_IMAGE)
        snprintf(place, sizeof place, "at code offset 0x%x", offset);
    switch (info->si_signo) {
    case SIGPROF:
        device_end_run(RUN_HANG, "still running after %g seconds of CPU time", limit_seconds);
    case SIGSYS:
        device_end_run(RUN_UNSUPPORTED, "it makes system call %d, which the sandbox forbids",
                       info->si_syscall);
    case SIGILL: end_with_illegal_instruction(program_counter, place);
    case SIGFPE: device_end_run(RUN_FAULT, "division by zero or overflow %s", place);
    case SIGTRAP: device_end_run(RUN_FAULT, "trap %s", place);
    default: end_with_bad_access((uintptr_t)info->si_addr, place);
    }
}

void signals_check(void) {
    if (was_cut_short)
        end_run(&last_signal, last_program_counter);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    bool was_sent = info->si_code <= 0;
    if (number == SIGPROF && (!is_in_kernel || was_sent || trace_has_advanced()))
        return;
    /* Once a kernel has been cut short, any fault is the executor's own. */
    if (!is_in_kernel || was_sent || (was_cut_short && number != SIGPROF && number != SIGTRAP)) {
        Error err;
        if (number == SIGSYS)
            error_set(&err, "the x86 worker made system call %d, which its sandbox forbids",
                      info->si_syscall);
        else
            error_set(&err, "the x86 worker ended with signal %d", number);
        device_abandon(&err);
    }
    if ((number == SIGSEGV && trace_handle_fault((uintptr_t)info->si_addr, registers)) ||
        (number == SIGTRAP && trace_handle_step(registers)))
        return;
    if (!was_cut_short) {
        last_signal = *info;
        last_program_counter = (uintptr_t)registers[REG_RIP];
    }
    was_cut_short = true;
    call_cut_short(registers);
}

bool signals_start(Error *err) {
    static char stack[HANDLER_STACK_BYTES];
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    bool ok = sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0;
    for (size_t i = 0; ok && i < COUNT_OF(handled_signals); i++)
        ok = sigaction(handled_signals[i], &action, NULL) == 0;
    return ok || FAIL_ERRNO(err, "cannot catch the signals of x86 kernels");
}

void signals_enter_kernel(double cpu_seconds) {
    limit_seconds = fmin(cpu_seconds, LONGEST_LIMIT_SECONDS);
    long microseconds = lround(ceil(limit_seconds * 1e6));
    struct timeval limit = {microseconds / 1000000, microseconds % 1000000};
    setitimer(ITIMER_PROF, &(struct itimerval){limit, limit}, NULL);
    is_in_kernel = true;
}

void signals_leave_kernel(void) {
    is_in_kernel = false;
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
}
