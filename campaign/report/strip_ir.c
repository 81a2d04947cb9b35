#include "campaign/report/strip_ir.h"

#include "core/ir/ir.h"

/* What says how things are passed and called, and must agree on both sides. */
#define CONVENTION_FLAGS                                                                           \
    (IR_SIGNEXT | IR_ZEROEXT | IR_INREG | IR_BYVAL | IR_BYREF | IR_SRET | IR_FASTCC | IR_VARIADIC)

/* Walks over all that could go, which it numbers in a fixed order. */
typedef struct Stripper {
    const bool *goes; /* NULL to count only */
    uint32_t count;
} Stripper;

static bool goes(Stripper *stripper, bool exists) {
    stripper->count += exists;
    return exists && stripper->goes && stripper->goes[stripper->count - 1];
}

static void strip_flags(Stripper *stripper, IrFlags *flags, IrFlags kept) {
    for (IrFlags rest = *flags & ~(kept | CONVENTION_FLAGS); rest; rest &= rest - 1)
        if (goes(stripper, true))
            *flags &= ~(rest & -rest);
}

static void strip_params(Stripper *stripper, ParamList *params) {
    LIST_EACH(param, params) {
        strip_flags(stripper, &param->flags, 0);
        if (goes(stripper, param->align && !param->pointee))
            param->align = 0;
        if (goes(stripper, param->dereferenceable))
            param->dereferenceable = 0;
        if (goes(stripper, param->range.kind != OPERAND_NONE))
            param->range = (Operand){0};
    }
}

static void strip_instr(Stripper *stripper, Instr *instr) {
    strip_flags(stripper, &instr->flags, IR_VOLATILE | IR_CONVERGENT);
    if (goes(stripper, ir_range(instr)))
        instr->operand_count--;
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        IrFlags attributes = (IrFlags)instr->operands[i].selector << IR_ARGUMENT_SHIFT;
        strip_flags(stripper, &attributes, 0);
        instr->operands[i].selector = (uint16_t)(attributes >> IR_ARGUMENT_SHIFT);
    }
}

static void strip_function(Stripper *stripper, Function *function) {
    strip_flags(stripper, &function->flags,
                IR_INTERNAL | IR_UNNAMED | (function->is_kernel ? 0 : IR_CONVERGENT));
    for (uint32_t i = function->attributes.count; i-- > 0;)
        if (goes(stripper, true))
            LIST_REMOVE(&function->attributes, i);
    if (goes(stripper, function->max_threads))
        function->max_threads = 0;
    if (goes(stripper, function->max_registers))
        function->max_registers = 0;
    strip_params(stripper, &function->params);
    strip_params(stripper, &function->results);
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            strip_instr(stripper, instr);
        }
    }
}

static Module *stripped_copy(Arena *arena, const Module *module, Stripper *stripper) {
    Module *copy = module_copy(arena, module);
    LIST_EACH(function, &copy->functions) {
        strip_function(stripper, function);
    }
    return copy;
}

typedef struct Search {
    Arena *arena;
    const Module *module;
    ShowsBug *test;
    void *context;
    bool *goes;
    uint32_t tests_left;
    Module *best;
} Search;

static bool try_without(Search *search, uint32_t first, uint32_t end, bool *shows, Error *err) {
    for (uint32_t i = first; i < end; i++)
        search->goes[i] = true;
    Module *candidate = stripped_copy(search->arena, search->module, &(Stripper){search->goes});
    if (!search->test(search->context, candidate, shows, err))
        return false;
    for (uint32_t i = first; i < end; i++)
        search->goes[i] = *shows;
    search->best = *shows ? candidate : search->best;
    return true;
}

/* Something from `first` to `end` is needed. If the first half is not, the second is. */
static bool bisect(Search *search, uint32_t first, uint32_t end, Error *err) {
    uint32_t middle = first + (end - first) / 2;
    bool shows;
    if (end - first < 2 || !search->tests_left)
        return true;
    search->tests_left--;
    if (!try_without(search, first, middle, &shows, err))
        return false;
    if (shows)
        return bisect(search, middle, end, err);
    return bisect(search, first, middle, err) && try_without(search, middle, end, &shows, err) &&
           (shows || bisect(search, middle, end, err));
}

bool strip_ir(Arena *arena, const Module *module, ShowsBug *test, void *context, Module **stripped,
              Error *err) {
    enum { MOST_HALVINGS = 32 };
    Stripper all = {0};
    stripped_copy(arena, module, &all);
    Search search = {arena,        module, test, context, ARENA_ARRAY(arena, bool, all.count),
                     MOST_HALVINGS};
    bool needs_none, is_printable = false;
    bool ok = try_without(&search, 0, all.count, &needs_none, err) &&
              (needs_none || !all.count || try_without(&search, 0, 0, &is_printable, err)) &&
              (!is_printable || bisect(&search, 0, all.count, err));
    *stripped = search.best;
    return ok;
}
