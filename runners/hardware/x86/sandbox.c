#include "runners/hardware/x86/sandbox.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runners/hardware/executor/device.h"

enum { MAX_OUTPUT_BYTES = 1 << 20, STEPS_PER_RULE = 6, OTHER_STEPS = 4 };

/* Allows a call if `argument & mask` is `value`; with a mask of 0, always. */
typedef struct Rule {
    uint32_t call, argument, mask, value;
} Rule;

static const Rule rules[] = {
    {SYS_recvfrom, 0, UINT32_MAX, EXECUTOR_SOCKET},
    {SYS_sendto, 0, UINT32_MAX, EXECUTOR_SOCKET},
    {SYS_poll},
    {SYS_restart_syscall},
    {SYS_mprotect},
    {SYS_setitimer},
    {SYS_rt_sigreturn},
    {SYS_exit_group},
    /* For malloc, and for LLVM's locks and fatal errors. */
    {SYS_mmap, 3, MAP_ANONYMOUS, MAP_ANONYMOUS},
    {SYS_munmap},
    {SYS_mremap},
    {SYS_brk},
    {SYS_futex},
    {SYS_write, 0, UINT32_MAX, STDERR_FILENO},
#ifdef LANESMITH_SANITIZED
    {SYS_sigaltstack},
    {SYS_madvise},
    {SYS_clock_gettime},
#endif
};

#define LOAD(field) ((struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, (uint32_t)(field)))
#define MASK(bits) ((struct sock_filter)BPF_STMT(BPF_ALU | BPF_AND | BPF_K, (bits)))
#define SKIP_IF(value, equal, unequal)                                                             \
    ((struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (value), (equal), (unequal)))
#define DECIDE(action) ((struct sock_filter)BPF_STMT(BPF_RET | BPF_K, (action)))

bool sandbox_enter(Error *err) {
    struct sock_filter steps[COUNT_OF(rules) * STEPS_PER_RULE + OTHER_STEPS], *step = steps;
    *step++ = LOAD(offsetof(struct seccomp_data, arch));
    *step++ = SKIP_IF(AUDIT_ARCH_X86_64, 1, 0);
    *step++ = DECIDE(SECCOMP_RET_TRAP);
    for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        *step++ = LOAD(offsetof(struct seccomp_data, nr));
        *step++ = SKIP_IF(rule->call, 0, STEPS_PER_RULE - 2);
        *step++ = LOAD(offsetof(struct seccomp_data, args) + rule->argument * sizeof(uint64_t));
        *step++ = MASK(rule->mask);
        *step++ = SKIP_IF(rule->value, 0, 1);
        *step++ = DECIDE(SECCOMP_RET_ALLOW);
    }
    *step = DECIDE(SECCOMP_RET_TRAP);
    struct sock_fprog program = {COUNT_OF(steps), steps};
    if (setrlimit(RLIMIT_FSIZE, &(struct rlimit){MAX_OUTPUT_BYTES, MAX_OUTPUT_BYTES}) != 0 ||
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        return FAIL_ERRNO(err, "cannot confine the x86 worker with seccomp");
    return true;
}
