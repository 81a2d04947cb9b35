#include "oracle/judge/x86_call.h"

#include "core/ir/ir.h"

enum { STACK_SLOT_BYTES = 8 };

static bool fit_argument(Arena *arena, const Param *param, Arg *arg) {
    const Type *type = param->value.type;
    if (param->flags & (IR_INREG | IR_SRET | IR_BYREF))
        return false;
    if (param->flags & IR_BYVAL) {
        if (arg->kind != ARG_STRUCT)
            *arg = (Arg){
                .kind = ARG_STRUCT, .fields = arena_copy(arena, arg, sizeof *arg), .count = 1};
        return param->align <= STACK_SLOT_BYTES && arg->fields[0].kind != ARG_BUFFER;
    }
    if (arg->kind != ARG_SCALAR)
        return arg->kind != ARG_STRUCT && (type->kind == TYPE_POINTER || type_is_integer(type));
    if (type->kind == TYPE_FLOAT) {
        arg->type = type;
        return true;
    }
    if (!type_is_integer(type))
        return false;
    uint32_t bits = arg->type->bits;
    bool is_signed = param->flags & IR_SIGNEXT;
    arg->type = is_signed ? type_signed(bits) : type_unsigned(bits);
    arg->bits = is_signed ? (uint64_t)sign_extend(arg->bits, type->bits) & low_mask(bits)
                          : arg->bits & low_mask(type->bits);
    return true;
}

const char *x86_fit_call(Arena *arena, const Function *function, Launch *launch) {
    if (function->results.count)
        return "a return value is not compared; store it to a buffer instead";
    launch->args.items = arena_copy(arena, launch->args.items, launch->args.count * sizeof(Arg));
    for (uint32_t i = 0; i < launch->args.count; i++)
        if (!fit_argument(arena, &function->params.items[i], &launch->args.items[i]))
            return arena_printf(
                arena, "parameter %u cannot be passed on x86; load it from a buffer instead", i);
    return NULL;
}
