/* Rows that the reference runs itself: memory, control flow and barriers. */
#include "core/ir/ops/ops.h"

#define POINTER SCALAR(IR_POINTER)
#define ACCESS_FLAGS (IR_VOLATILE | IR_NONTEMPORAL | IR_ONE_ADDRESS_SPACE)

#define EFFECT(name, signature, family, row_action, ...)                                           \
    ROW(name, signature, NULL, 0, family, IR_ALL_CHIPS, __VA_ARGS__, .action = IR_DO_##row_action)
#define BARE(name, family, row_action) EFFECT(name, NULL, family, row_action, 0)
#define COPY(name, variant)                                                                        \
    ROW("llvm." name, "void(T,U,V,i1:2)", NULL, variant, MEMORY, IR_ALL_CHIPS, POINTER, POINTER,   \
        .action = IR_DO_COPY)
#define FILL(name)                                                                                 \
    EFFECT("llvm." name, "void(T,i8,U,i1:2)", MEMORY, FILL, POINTER, SCALAR(IR_I32 | IR_I64))
#define MASKED(name, signature, row_action, pointers)                                              \
    EFFECT("llvm.masked." name, signature, MEMORY, row_action,                                     \
           IR_INTEGER | IR_FLOAT | IR_POINTER | IR_VECTOR, pointers)
#define LIFETIME(name, variant)                                                                    \
    ROW("llvm.lifetime." name, "void(T)", NULL, variant, HINT, IR_ALL_CHIPS, POINTER,              \
        .action = IR_DO_LIFETIME)
#define SPACE_TEST(name, space, chips)                                                             \
    ROW("llvm." name, "i1(p0)", NULL, space, MEMORY, chips, .action = IR_DO_SPACE_TEST)
#define MEMORY_BARRIER(name, scope)                                                                \
    NVVM("membar." name, "void()", NULL, scope, ATOMIC, IR_NVIDIA, .action = IR_DO_MEMORY_BARRIER)
#define BARRIER(name, signature, variant, llvm, older_name)                                        \
    NVVM("barrier.cta." name, signature, NULL, (variant) | IR_BARRIER_ORDERS, BARRIER, IR_NVIDIA,  \
         .action = IR_DO_BARRIER, .since = llvm, .old_name = older_name)
#define REDUCING_BARRIERS(name, result, variant)                                                   \
    BARRIER("red." name ".all", result "(i32,i1)", variant, 22, NULL),                             \
        BARRIER("red." name ".aligned.all", result "(i32,i1)", (variant) | IR_BARRIER_ALIGNED, 22, \
                NULL)
#define SCHEDULING(name, signature)                                                                \
    AMDGPU(name, signature, WHOLE(ir_leave_unspecified), 0, HINT, IR_AMD)

static const IrOp rows[] = {
    EFFECT("getelementptr", NULL, MEMORY, ADDRESS, .flags = IR_INBOUNDS | IR_NUSW | IR_NUW),
    BARE("alloca", MEMORY, ALLOCA),
    EFFECT("load", "T(U)*", MEMORY, LOAD, IR_ANY_TYPE, POINTER, ACCESS_FLAGS | IR_INVARIANT),
    EFFECT("store", "void(T,U)*", MEMORY, STORE, IR_ANY_TYPE, POINTER, ACCESS_FLAGS),
    EFFECT("cmpxchg", "{T,i1}(U,T,T)", ATOMIC, COMPARE_SWAP,
           SCALAR(IR_I8 | IR_I16 | IR_I32 | IR_I64 | IR_I128 | IR_POINTER), POINTER,
           ATOMIC_FLAGS | IR_WEAK),
    EFFECT("fence", "void()", ATOMIC, FENCE, .flags = IR_ONE_ADDRESS_SPACE),
    COPY("memcpy", 0),
    COPY("memcpy.inline", 0),
    COPY("memmove", IR_MAY_OVERLAP),
    FILL("memset"),
    FILL("memset.inline"),
    MASKED("load", "T(U,B,T)*", MASKED_LOAD, POINTER),
    MASKED("store", "void(T,U,B)*", MASKED_STORE, POINTER),
    MASKED("gather", "T(U,B,T)", MASKED_LOAD, IR_POINTER | IR_VECTOR),
    MASKED("scatter", "void(T,U,B)", MASKED_STORE, IR_POINTER | IR_VECTOR),
    LIFETIME("start", IR_LIFETIME_START),
    LIFETIME("end", IR_LIFETIME_END),

    EFFECT("phi", NULL, CONTROL, PHI, .flags = IR_FAST_MATH),
    EFFECT("call", NULL, CONTROL, CALL, .flags = IR_FAST_MATH),
    BARE("br", CONTROL, BRANCH),
    BARE("switch", CONTROL, SWITCH),
    BARE("ret", CONTROL, RETURN),
    BARE("unreachable", CONTROL, UNREACHABLE),
    /* What is not modelled. Instr.text has it, with %N for source N. */
    BARE("opaque", CONTROL, OPAQUE),
    EFFECT("llvm.assume", "void(i1)", HINT, ASSUME, 0),
    EFFECT("llvm.trap", "void()", CONTROL, TRAP, 0),

    SPACE_TEST("amdgcn.is.shared", SPACE_SHARED, IR_AMD),
    SPACE_TEST("amdgcn.is.private", SPACE_LOCAL, IR_AMD),
    AMDGPU("implicitarg.ptr", "p4()", NULL, IR_IMPLICIT_ARGUMENTS, MEMORY, IR_AMD,
           .action = IR_DO_LAUNCH_POINTER),
    AMDGPU("dispatch.ptr", "p4()", NULL, IR_DISPATCH_PACKET, MEMORY, IR_AMD,
           .action = IR_DO_LAUNCH_POINTER),
    AMDGPU("kernarg.segment.ptr", "p4()", NULL, IR_KERNEL_ARGUMENTS, MEMORY, IR_AMD,
           .action = IR_DO_LAUNCH_POINTER),
    AMDGPU("s.barrier", "void()", NULL, IR_BARRIER_ALIGNED, BARRIER, IR_AMD,
           .action = IR_DO_BARRIER),
    AMDGPU("s.waitcnt", "void(i32:65536)", NULL, 0, BARRIER, IR_AMD & ~IR_GFX120,
           .action = IR_DO_WAIT),
    AMDGPU("s.setreg", "void(i32:65536,i32)", NULL, 0, CONTROL, IR_AMD, .action = IR_DO_SET_MODE),
    SCHEDULING("s.nop", "void(i16:16)"),
    SCHEDULING("iglp.opt", "void(i32:4)"),
    SCHEDULING("sched.group.barrier", "void(i32:2048,i32:64,i32:16)"),
    SCHEDULING("s.sleep", "void(i32:128)"),
    SCHEDULING("s.setprio", "void(i16:4)"),
    SCHEDULING("sched.barrier", "void(i32:2048)"),

    SPACE_TEST("nvvm.isspacep.global", SPACE_GLOBAL, IR_NVIDIA),
    SPACE_TEST("nvvm.isspacep.shared", SPACE_SHARED, IR_NVIDIA),
    SPACE_TEST("nvvm.isspacep.local", SPACE_LOCAL, IR_NVIDIA),
    MEMORY_BARRIER("cta", SCOPE_BLOCK),
    MEMORY_BARRIER("gl", SCOPE_DEVICE),
    MEMORY_BARRIER("sys", SCOPE_SYSTEM),
    BARRIER("sync.aligned.all", "void(i32)", IR_BARRIER_ALIGNED, 22, "llvm.nvvm.barrier.n"),
    BARRIER("sync.aligned.count", "void(i32,i32)", IR_BARRIER_ALIGNED | IR_BARRIER_COUNTED, 22,
            "llvm.nvvm.barrier"),
    BARRIER("sync.all", "void(i32)", 0, 22, "llvm.nvvm.barrier.sync"),
    BARRIER("sync.count", "void(i32,i32)", IR_BARRIER_COUNTED, 22, "llvm.nvvm.barrier.sync.cnt"),
    BARRIER("arrive.count", "void(i32,i32)", IR_BARRIER_ARRIVE | IR_BARRIER_COUNTED, 22, NULL),
    BARRIER("arrive.aligned.count", "void(i32,i32)",
            IR_BARRIER_ARRIVE | IR_BARRIER_ALIGNED | IR_BARRIER_COUNTED, 22, NULL),
    REDUCING_BARRIERS("and", "i1", IR_BARRIER_AND),
    REDUCING_BARRIERS("or", "i1", IR_BARRIER_OR),
    REDUCING_BARRIERS("popc", "i32", IR_BARRIER_COUNT_TRUE),
    NVVM("exit", "void()", NULL, 0, CONTROL, IR_NVIDIA, .action = IR_DO_EXIT),
    NVVM("nanosleep", "void(i32)", WHOLE(ir_leave_unspecified), 0, HINT, IR_NVIDIA),
};

const IrOpGroup ir_effect_ops = {rows, COUNT_OF(rows)};
