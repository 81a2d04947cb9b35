/* nvcc evaluates a math function of constants while it compiles, and not as libdevice would. */
#include <string.h>

#include "core/ir/eval_bounds.h"
#include "oracle/reference/ir/run.h"

bool reference_is_libdevice_math(const char *name) {
    static const char *const stems[] = {"sin",  "cos",   "tan",   "exp",   "log",  "pow",   "erf",
                                        "cbrt", "hypot", "gamma", "rsqrt", "norm", "divide"};
    for (size_t i = 0; string_starts_with(name, "__nv_") && i < COUNT_OF(stems); i++)
        if (strstr(name, stems[i]))
            return true;
    return false;
}

void ir_allow_for_folding(const Run *run, const Op *call, const Frame *callee, IrValue *result) {
    const IrShape *shape = &call->step.result;
    if (shape->count != 1 || !ir_is_known(result) ||
        !reference_is_libdevice_math(callee->code->function->name))
        return;
    uint64_t sign = (uint64_t)result->bits & float_sign_bit(shape->format);
    uint64_t size = (uint64_t)result->bits ^ sign, largest = float_largest(shape->format);
    if (size > largest)
        return;
    Encoding encoding = encoding_of_float(shape->format);
    Bounds bounds = bounds_between(encoding, sign | (size - MIN_OF(size, REFERENCE_FOLDING_ULPS)),
                                   sign | MIN_OF(size + REFERENCE_FOLDING_ULPS, largest));
    *result = ir_within(run->env.bounds, &bounds, encoding, call->step.line);
}
