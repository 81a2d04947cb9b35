#include "campaign/report/trigger.h"

#include <string.h>

#include "campaign/triage/derive.h"

enum { MOST_INSTRUCTIONS = 60 };

/* The experiments reach only the start of a long kernel, and in a loop they blame its counter. */
static bool is_simple(const Module *module) {
    bool simple = module_instr_count(module) <= MOST_INSTRUCTIONS;
    LIST_EACH(function, &module->functions) {
        simple = simple && function->blocks.count <= 1;
    }
    return simple;
}

static void add_opcode(Arena *arena, const char *operation, StringList *opcodes) {
    const char *opcode = arena_substring(arena, operation, strcspn(operation, " "));
    LIST_EACH(other, opcodes) {
        if (string_equal(*other, opcode))
            return;
    }
    LIST_PUSH(arena, opcodes, opcode);
}

bool trigger_find(const Bug *bug, Arena *arena, StringList *opcodes, Error *err) {
    if (!verdict_blames_code(bug->judgement.verdict) || !is_simple(bug->kernel.module))
        return true;
    IndexedKernel indexed = indexed_kernel_create(arena, bug->judge, &bug->kernel);
    BugSignature signature;
    if (!derive_signatures(bug->judge, arena, &indexed, 1, &signature, err))
        return false;
    for (uint32_t i = signature.has_pattern ? signature.pattern.node_count : 0; i-- > 0;)
        add_opcode(arena, signature.pattern.nodes[i].operation, opcodes);
    return true;
}
