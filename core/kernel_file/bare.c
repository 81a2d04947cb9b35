#include "core/kernel_file/bare.h"

#include <string.h>

#include "core/ir/layout.h"
#include "core/ir/reader/bitcode.h"
#include "core/ir/reader/caller.h"
#include "core/program/edit.h"
#include "core/program/launch_flags.h"

#define CALLER_PREFIX "lanesmith_call_"

enum { MOST_GLOBALS = 200, MOST_NAMED = 8 };

static bool is_plain_number(const Type *type) {
    return type->kind == TYPE_FLOAT || (type->kind == TYPE_BITS && type->bits <= 64);
}

/* To read an internal global would stop the optimiser from removing it. */
static bool is_visible_state(const Module *module, const Symbol *symbol) {
    uint64_t size = ir_store_size(module->arch.family, symbol->type);
    return !(symbol->flags & (IR_INTERNAL | IR_CONSTANT)) && symbol->initialiser.kind &&
           symbol->space <= SPACE_GLOBAL && size && size <= LAUNCH_MAX_BUFFER_BYTES;
}

/* x86's runner calls a function itself if all its results are behind its pointers. */
static bool needs_x86_caller(const Module *module, const Function *function) {
    bool has_pointer = false, has_state = false;
    LIST_EACH(param, &function->params) {
        const Type *type = param->value.type;
        has_pointer |= type->kind == TYPE_POINTER;
        if (param->flags & (IR_INREG | IR_SRET | IR_BYREF) ||
            (type->kind != TYPE_POINTER && !is_plain_number(type)))
            return true;
    }
    LIST_EACH(symbol, &module->symbols) {
        has_state |= is_visible_state(module, symbol);
    }
    return function->results.count || (has_state && !has_pointer);
}

static bool needs_caller(const Module *module, const Function *function) {
    return module->arch.family == ARCH_X86 ? needs_x86_caller(module, function)
                                           : !function->is_kernel;
}

/* The functions that no other mentions. */
static IndexList find_unused(Arena *arena, Module *module) {
    IndexList unused = {0};
    bool *is_used = ARENA_ARRAY(arena, bool, module->functions.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        OperandRefs leaves = function_leaves(arena, &module->functions.items[i]);
        LIST_EACH(leaf, &leaves) {
            if ((*leaf)->kind == OPERAND_FUNCTION && (*leaf)->index != i)
                is_used[(*leaf)->index] = true;
        }
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (!is_used[i] && module->functions.items[i].blocks.count)
            LIST_PUSH(arena, &unused, i);
    return unused;
}

static IndexList find_roots(Arena *arena, Module *module) {
    IndexList kernels = {0};
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i].is_kernel)
            LIST_PUSH(arena, &kernels, i);
    return kernels.count ? kernels : find_unused(arena, module);
}

static IndexList choose_functions(Arena *arena, Module *module, const char *name) {
    IndexList roots = name ? (IndexList){0} : find_roots(arena, module), chosen = {0};
    /* A printed launch names the caller, which the user's file lacks. */
    if (name && string_starts_with(name, CALLER_PREFIX) &&
        module_find_function(module, name) == NO_INDEX)
        name += strlen(CALLER_PREFIX);
    /* A lambda's name starts with that of the kernel around it. */
    bool names_kernel = false;
    LIST_EACH(function, &module->functions) {
        names_kernel |= name && function->is_kernel && function_is_named(module, function, name);
    }
    for (uint32_t i = 0; name && i < module->functions.count; i++) {
        const Function *function = &module->functions.items[i];
        if (function->blocks.count && (function->is_kernel || !names_kernel) &&
            function_is_named(module, function, name))
            LIST_PUSH(arena, &chosen, i);
    }
    LIST_EACH(root, &roots) {
        if (string_equal(module->functions.items[*root].name, "main"))
            LIST_PUSH(arena, &chosen, *root);
    }
    return chosen.count ? chosen : roots;
}

/* PTX takes no other characters in a name. */
static const char *caller_name(Arena *arena, const Function *function) {
    char *name = arena_printf(arena, CALLER_PREFIX "%s", function->name);
    for (char *at = name; *at; at++)
        if (!strchr("_$", *at) && !(*at >= '0' && *at <= '9') &&
            !((*at | ' ') >= 'a' && (*at | ' ') <= 'z'))
            *at = '_';
    return name;
}

static IrCaller plan_caller(Arena *arena, const Module *module, const Function *function) {
    IrCaller caller = {caller_name(arena, function), function->name};
    LIST_EACH(symbol, &module->symbols) {
        if (is_visible_state(module, symbol) && caller.globals.count < MOST_GLOBALS)
            LIST_PUSH(arena, &caller.globals, symbol);
    }
    return caller;
}

static bool check_outputs(const Module *module, const IrCaller *caller, Error *err) {
    uint64_t total = 0;
    LIST_EACH(global, &caller->globals) {
        total += ir_store_size(module->arch.family, (*global)->type);
    }
    return total <= LAUNCH_MAX_TOTAL_BYTES ||
           FAIL(err, "the external globals need buffers, which hold at most %d bytes in all",
                LAUNCH_MAX_TOTAL_BYTES);
}

static uint32_t widened_bits(uint32_t bits) {
    uint32_t wide = 8;
    while (wide < bits)
        wide *= 2;
    return wide;
}

static Arg output_buffer(Arena *arena, ArchFamily family, const Type *type, bool is_widened) {
    const Type *leaf = type;
    while (leaf->element)
        leaf = leaf->element;
    uint64_t size = ir_store_size(family, type);
    if (is_widened && type_scalar(type)->kind == TYPE_BITS)
        size = (uint64_t)type_lanes(type) * widened_bits(leaf->bits) / 8;
    uint32_t bits = leaf->kind == TYPE_BITS ? MIN_OF(widened_bits(leaf->bits), 64) : 32;
    const Type *element =
        leaf->kind == TYPE_FLOAT ? leaf : type_unsigned(size % (bits / 8) ? 8 : bits);
    size = MAX_OF(MIN_OF(size, LAUNCH_MAX_BUFFER_BYTES), element->bits / 8);
    return (Arg){ARG_BUFFER, element, .count = (uint32_t)(size / (element->bits / 8)),
                 .bytes = ARENA_ARRAY(arena, uint8_t, size)};
}

static void append_outputs(Arena *arena, const Module *module, const Function *function,
                           const IrCaller *caller, Launch *launch) {
    ArchFamily family = module->arch.family;
    launch->args.capacity = launch->args.count; /* other files share the command line's list */
    LIST_EACH(result, &function->results) {
        LIST_PUSH(arena, &launch->args, output_buffer(arena, family, result->value.type, true));
    }
    LIST_EACH(global, &caller->globals) {
        LIST_PUSH(arena, &launch->args, output_buffer(arena, family, (*global)->type, false));
    }
}

static const char *describe_outputs(Arena *arena, const Function *function,
                                    const IrCaller *caller) {
    Text text = {0};
    uint32_t next = function->params.count;
    text_printf(&text, "an added kernel calls @%s", function->name);
    if (function->results.count)
        text_printf(&text, "; argument %u gets its result", next++);
    for (uint32_t i = 0; i < MIN_OF(caller->globals.count, MOST_NAMED); i++)
        text_printf(&text, "; argument %u gets @%s", next++, caller->globals.items[i]->name);
    if (caller->globals.count > MOST_NAMED)
        text_printf(&text, "; and so on for the first %u external globals", caller->globals.count);
    return text_finish(&text, arena).data;
}

static bool append_callers(Arena *arena, const char *path, const IrCallerList *callers,
                           Kernel *kernel, Error *err) {
    Bytes text = ir_text_of(arena, kernel->original);
    const Arch *arch = &kernel->module->arch;
    if (!ir_append_callers(arena, &text, arch->family, callers, err))
        return false;
    kernel->original = text;
    kernel->module = ir_language.read(arena, &(Source){path, text, arch}, err);
    return kernel->module;
}

static bool has_one_kernel(const Module *module) {
    Error several;
    return module_find_kernel(module, NULL, &several) != NO_INDEX;
}

bool bare_add_callers(Arena *arena, const char *path, Kernel *kernel, Launch *launch,
                      StringList *notes, Error *err) {
    Module *module = kernel->module;
    if (module->language != &ir_language)
        return true;
    IndexList chosen = choose_functions(arena, module, launch->kernel);
    IrCallerList callers = {0};
    const char *only = NULL;
    LIST_EACH(index, &chosen) {
        const Function *function = &module->functions.items[*index];
        only = function->name;
        if (!needs_caller(module, function))
            continue;
        IrCaller caller = plan_caller(arena, module, function);
        if (!check_outputs(module, &caller, err))
            return false;
        only = caller.name;
        if (module_find_function(module, caller.name) == NO_INDEX)
            LIST_PUSH(arena, &callers, caller);
        LIST_PUSH(arena, notes, describe_outputs(arena, function, &caller));
        if (chosen.count == 1 && launch->args.count == function->params.count)
            append_outputs(arena, module, function, &caller, launch);
    }
    if (callers.count && !append_callers(arena, path, &callers, kernel, err))
        return false;
    if (chosen.count == 1 && (launch->kernel || !has_one_kernel(kernel->module)))
        launch->kernel = only;
    return true;
}

const char *bare_describe_uncalled(Arena *arena, const Kernel *kernel, const char *only) {
    IndexList unused = find_unused(arena, kernel->module);
    Text names = {0};
    uint32_t count = 0;
    LIST_EACH(index, &unused) {
        const Function *function = &kernel->module->functions.items[*index];
        bool is_launched = only ? string_equal(function->name, only) : function->is_kernel;
        if (!is_launched && !(function->flags & IR_INTERNAL) && count++ < MOST_NAMED)
            text_printf(&names, "%s@%s", names.size ? ", " : "", function->name);
    }
    const char *listed = text_finish(&names, arena).data;
    if (!count)
        return NULL;
    return arena_printf(arena,
                        "%u %s that no kernel calls %s left out (%s%s); --kernel names one to try",
                        count, count == 1 ? "function" : "functions", count == 1 ? "is" : "are",
                        listed, count > MOST_NAMED ? ", ..." : "");
}
