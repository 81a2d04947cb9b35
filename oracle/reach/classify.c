#include "oracle/reach/classify.h"

#include <fnmatch.h>
#include <regex.h>

#include "core/ir/assembly/inline_asm.h"
#include "core/ir/cxx/cxx.h"
#include "core/ir/table.h"
#include "core/ptx/inline_only.h"
#include "core/ptx/table.h"
#include "runners/compilers/frontend/frontend.h"

static bool has_asm_statement(const char *source) {
    regex_t statement;
    if (regcomp(&statement, "\\b(__)?asm(__)?\\s*((__)?volatile(__)?\\s*)?\\(",
                REG_EXTENDED | REG_NOSUB))
        return true;
    bool has = regexec(&statement, source, 0, NULL, 0) == 0;
    regfree(&statement);
    return has;
}

static bool is_plain_source(Arena *arena, const Target *target, const Kernel *kernel) {
    if (kernel->source)
        return !has_asm_statement(kernel->source->text.data);
    if (!target->as_cxx || kernel->module->language != &ir_language ||
        !cxx_can_print(kernel->module, &(Error){""}))
        return false;
    Text source = {0};
    cxx_print(kernel->module, &(PrintOptions){.arch = &target->arch}, &source);
    return !has_asm_statement(text_finish(&source, arena).data);
}

/* Every kernel for a GPU may ask for its thread's position, so that counts as plain. */
static Reach reach_of_ir(const Module *module, const Instr *instr) {
    const IrOp *op = ir_op_of(instr);
    const char *name = op->opcode.name;
    if (ir_is_inline_asm(instr))
        return (Reach){REACH_TARGET_IR, "inline assembly"};
    if (op->action == IR_DO_CALL && ir_sources(instr)->kind == OPERAND_FUNCTION)
        name = module->functions.items[ir_sources(instr)->index].name;
    bool is_particular = fnmatch("llvm.@(amdgcn|nvvm|x86).*", name, FNM_EXTMATCH) == 0 &&
                         op->family != IR_FAMILY_THREAD && op->action != IR_DO_LAUNCH_POINTER;
    return is_particular ? (Reach){REACH_TARGET_IR, name} : (Reach){REACH_IR};
}

static Reach reach_of_ptx(Arena *arena, const Instr *instr) {
    const char *needs = ptx_inline_only(arena, instr);
    if (needs)
        return (Reach){REACH_INLINE_PTX, needs};
    return (Reach){ptx_op_of(instr) == &ptx_unknown_op ? REACH_UNKNOWN : REACH_EMITTED_PTX};
}

Reach reach_classify(Arena *arena, const Target *target, const Kernel *kernel,
                     bool has_source_twin) {
    if (has_source_twin || is_plain_source(arena, target, kernel))
        return (Reach){REACH_SOURCE};
    const Module *module = kernel->module;
    bool is_ir = module->language == &ir_language;
    Reach reach = {is_ir ? REACH_IR : REACH_EMITTED_PTX};
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                Reach own = is_ir ? reach_of_ir(module, instr) : reach_of_ptx(arena, instr);
                if (own.needs)
                    return own;
                if (own.kind == REACH_UNKNOWN)
                    reach = own;
            }
        }
    }
    return reach;
}
