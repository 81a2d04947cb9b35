/* wrong_value.h: the machine instructions that feed a miscompiled kernel's first wrong output, and
 * the first of them whose value is wrong. The emulator finds them, also for a judge on a GPU.
 * Beside any compilation, it costs some milliseconds for a reduced kernel. For a large one it is a
 * fraction of a second, or three runs of the launch. It replaces the judge's loaded image. */
#ifndef LANESMITH_REDUCER_LOCALIZE_TRACE_WRONG_VALUE_H
#define LANESMITH_REDUCER_LOCALIZE_TRACE_WRONG_VALUE_H
#include "oracle/judge/judge.h"

typedef struct TracedInstruction {
    const char *text;   /* as listed, without the address */
    const char *opcode; /* "FADD", or "v_dot4_i32_i8": without _e32, _e64, _sdwa or SASS's U */
    /* Sorted. SASS's dotted words, such as ".SAT" or ".H1", and "neg", "abs", "not", "guarded",
     * "uniform", "clamp", "omod", "op_sel", "sdwa", "sext" or "dpp". */
    StringList modifiers;
    uint32_t offset; /* in its function */
} TracedInstruction;

/* Each says what the first wrong instruction does. Where that is to hold a constant, pass a value
 * through or steer control, its opcode says little about the bug. */
typedef enum WrongKind {
    WRONG_UNKNOWN,
    WRONG_COMPUTED,       /* it makes a wrong value from right ones */
    WRONG_CONSTANT,       /* it is a constant that the compiler folded wrongly */
    WRONG_PASSED_THROUGH, /* it stores a right earlier value, since an operation was dropped */
    WRONG_UNWRITTEN,      /* it reads a register or memory that nothing wrote */
    WRONG_UNIFORM,        /* it puts a value that differs between lanes in a uniform register */
    WRONG_CONTROL,        /* it sends a branch, a guard or the exec mask the wrong way */
} WrongKind;

typedef struct WrongValue {
    /* The executed instructions that feed the first wrong output, in order and each once, without
     * those that only work out addresses. Empty if there is no trace. */
    LIST(TracedInstruction) slice;
    uint32_t first;  /* in `slice`; NO_INDEX if it cannot be told */
    WrongKind kind;  /* without `first`, unknown; or control, if a store is missing */
    uint32_t thread; /* that has the wrong output */
    bool is_missing; /* nothing stored it, so the slice has the conditions of that thread */
    /* The wrong word or boolean that `first` gives, or with `is_operand` that it takes. */
    bool has_value, has_right_value, is_boolean, is_operand;
    uint32_t value, right_value;
    const Instr *source; /* the kernel's instruction that gives `right_value`, or NULL */
} WrongValue;

/* Takes the judgement's code if it has any, and otherwise compiles the kernel alone. There is no
 * trace, and no error, unless an emulator reproduces a wrong output in a run that is short enough.
 */
bool wrong_value_trace(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                       WrongValue *wrong, Error *err);
/* What the first wrong instruction does, as in "gives 0x00000000 in place of 0x80000000". */
const char *wrong_value_describe(Arena *arena, const WrongValue *wrong);
/* "computed", "constant", "passed-through", "unwritten", "uniform", "control" or "unknown". */
const char *wrong_kind_name(WrongKind kind);

#endif
