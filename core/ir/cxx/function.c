/* Prints a function: its signature, and around its blocks. */
#include "core/ir/cxx/printer.h"

/* Two attributes that mean nothing to a struct choose among the ways to pass one. */
bool cxx_is_method(const Function *function) {
    const ParamList *params = &function->params;
    if (function->is_kernel || !(function->flags & IR_FASTCC) || !function->blocks.count ||
        !params->count || params->items->value.type->kind != TYPE_STRUCT)
        return false;
    /* Its declaration inside the struct can name no other. */
    const Type *own = params->items->value.type;
    const Type *result = function->results.count ? function->results.items->value.type : own;
    LIST_EACH(param, params) {
        if (param->pointee || (cxx_is_aggregate(param->value.type) && param->value.type != own))
            return false;
    }
    return result == own || !cxx_is_aggregate(result);
}

static bool is_reference(const Function *function, const Param *param) {
    return !function->is_kernel && cxx_is_aggregate(param->value.type) && param->flags & IR_NOUNDEF;
}

static const Type *union_members(CxxPrinter *printer, const Function *function,
                                 const Param *param) {
    return param->flags & IR_BYVAL && !function->is_kernel
               ? cxx_union_members(printer, param->pointee)
               : NULL;
}

static const char *param_type(CxxPrinter *printer, const Function *function, const Param *param,
                              bool is_signed) {
    const Type *type = param->pointee ? param->pointee : param->value.type;
    const Type *members = union_members(printer, function, param);
    if (members)
        return cxx_union_name(printer, members);
    const char *name = cxx_type_name(printer, type, is_signed);
    if (function->is_kernel ? !cxx_has_ir_layout(printer->arch, type) : param->pointee != NULL)
        cxx_refuse(printer, "a parameter that C++ would pass in another way");
    if (is_reference(function, param))
        return CXX_TEXT(printer, "const %s &", name);
    return param->flags & IR_NOALIAS && !param->pointee ? "char *__restrict__" : name;
}

static bool param_is_signed(const CxxPrinter *printer, const Function *function,
                            const Param *param) {
    return function->is_kernel && printer->body.uses[param->value.index].wants_sign;
}

static void print_qualifiers(const CxxPrinter *printer, const Function *function, Text *out) {
    if (!function->is_kernel) {
        text_append(out, cxx_is_method(function) ? "__device__ " : "static __device__ ");
        text_append(out, function->flags & IR_NOINLINE ? "__attribute__((noinline)) " : "");
        return;
    }
    text_append(out, "extern \"C\" __global__ ");
    if (function->max_threads)
        text_printf(out, "__launch_bounds__(%u) ", function->max_threads);
    if (function->max_registers && cxx_is_hip(printer))
        text_printf(out, "__attribute__((amdgpu_num_vgpr(%u))) ", function->max_registers);
}

/* Parameter N is the variable vN. */
const char *cxx_prototype(CxxPrinter *printer, uint32_t index, const char *scope) {
    const Function *function = &printer->module->functions.items[index];
    const Type *result =
        function->results.count ? function->results.items->value.type : type_void();
    bool is_method = cxx_is_method(function);
    Text out = {0};
    print_qualifiers(printer, function, &out);
    text_append(
        &out, cxx_declarator(printer, cxx_type_name(printer, result, false),
                             CXX_TEXT(printer, "%s%s(", scope, cxx_function_name(printer, index))));
    for (uint32_t i = is_method; i < function->params.count; i++) {
        const Param *param = &function->params.items[i];
        const char *type =
            param_type(printer, function, param, param_is_signed(printer, function, param));
        text_printf(&out, "%s%s", i > is_method ? ", " : "",
                    cxx_declarator(printer, type, CXX_TEXT(printer, "v%u", i)));
    }
    text_append(&out, is_method ? ") const" : ")");
    return text_finish(&out, printer->arena).data;
}

static void add_params(CxxPrinter *printer, const Function *function) {
    LIST_EACH(param, &function->params) {
        const char *name = cxx_add_variable(printer, "");
        const Type *type = param->value.type;
        if (param == function->params.items && cxx_is_method(function))
            cxx_line(printer, "const %s &%s = *this;", cxx_type_name(printer, type, false), name);
        printer->body.values[param->value.index] =
            param->pointee ? cxx_address_of(printer,
                                            (CxxObject){name, param->pointee,
                                                        union_members(printer, function, param)},
                                            type)
                           : cxx_variable(type, name, param_is_signed(printer, function, param));
    }
}

void cxx_print_function(CxxPrinter *printer, uint32_t index, Text *out) {
    const Function *function = &printer->module->functions.items[index];
    Arena *arena = printer->arena;
    Module *module =
        arena_copy(arena, printer->module, sizeof *module); /* a graph's is not const */
    CxxBody *body = &printer->body;
    *body = (CxxBody){function, graph_of_blocks(arena, module, index),
                      ARENA_ARRAY(arena, CxxValue, function->variables.count),
                      ARENA_ARRAY(arena, CxxUses, function->variables.count),
                      .is_goto_target = ARENA_ARRAY(arena, bool, function->blocks.count)};
    cxx_find_uses(body);
    const char *scope = "";
    if (cxx_is_method(function))
        scope = CXX_TEXT(printer,
                         "%s::", cxx_type_name(printer, function->params.items->value.type, false));
    text_printf(out, "\n%s {\n", cxx_prototype(printer, index, scope));
    add_params(printer, function);
    cxx_print_blocks(printer);
    cxx_print_lines(printer, out);
    text_append(out, "}\n");
}
