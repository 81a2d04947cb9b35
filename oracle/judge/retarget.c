#include "oracle/judge/retarget.h"

#include <string.h>

#include "core/ir/layout.h"
#include "core/ir/nvvm_ir.h"
#include "core/ir/reader/bitcode.h"
#include "core/ir/reader/downgrade.h"
#include "core/ir/upgrade.h"
#include "core/ptx/builder.h"
#include "core/ptx/directive.h"
#include "core/ptx/ptx.h"
#include "core/ptx/table.h"

#define TARGET_CPU "\"target-cpu\"=\""

/* `other_than` may be NULL. */
static const char *find_cpu(Arena *arena, const Module *module, const char *other_than) {
    LIST_EACH(function, &module->functions) {
        LIST_EACH(attribute, &function->attributes) {
            if (!string_starts_with(*attribute, TARGET_CPU))
                continue;
            const char *value = *attribute + strlen(TARGET_CPU);
            const char *cpu = arena_substring(arena, value, strcspn(value, "\""));
            if (!other_than || !string_equal(cpu, other_than))
                return cpu;
        }
    }
    return NULL;
}

const char *retarget_first_cpu(Arena *arena, const Module *module) {
    return find_cpu(arena, module, NULL);
}

const char *retarget_replaced_arch(Arena *arena, const Kernel *kernel, const Arch *arch) {
    const Module *module = kernel->module;
    if (!kernel->original.size)
        return NULL;
    if (module->language == &ptx_language || module->flags & IR_CPU_IN_TRIPLE)
        return string_equal(module->arch.name, arch->name) ? NULL : module->arch.name;
    /* An x86 program may well have functions for later CPUs than its first one's. */
    const char *first = retarget_first_cpu(arena, module);
    if (arch->family == ARCH_X86 && first && string_equal(first, arch->name))
        return NULL;
    return find_cpu(arena, module, arch->name);
}

bool retarget_lowers_version(const Kernel *kernel, const PrintOptions *options) {
    return options->newest_ptx && kernel->module->version > options->newest_ptx;
}

static Bytes retarget_ptx(Arena *arena, const Kernel *kernel, const PrintOptions *options) {
    const Arch *arch = options->arch;
    uint32_t own =
        retarget_lowers_version(kernel, options) ? options->newest_ptx : kernel->module->version;
    uint32_t version = MAX_OF(own, ptx_arch_version(arch));
    Bytes text = ptx_replace_directive(arena, kernel->original, ".target", arch->name);
    return ptx_replace_directive(arena, text, ".version", ptx_version_name(arena, version));
}

/* A function's own CPU and features would override -mcpu. */
static Bytes retarget_ir(Arena *arena, Bytes text, const Arch *arch) {
    const struct {
        const char *key, *value;
    } attributes[] = {
        {"\"target-cpu\"", arch->name}, {"\"tune-cpu\"", arch->name}, {"\"target-features\"", ""}};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        Text out = {0};
        const char *rest = text.data;
        for (const char *key; (key = strstr(rest, attributes[i].key));) {
            const char *old = key + strlen(attributes[i].key);
            size_t gap = strspn(old, " \t=");
            bool has_value = memchr(old, '=', gap) && old[gap] == '"';
            old += has_value ? gap + 1 : 0;
            text_append_bytes(&out, rest, (size_t)(old - rest));
            text_append(&out, has_value ? attributes[i].value : "");
            rest = old + (has_value ? strcspn(old, "\"\n") : 0);
        }
        text_append(&out, rest);
        text = text_finish(&out, arena);
    }
    return text;
}

/* The reader has refused such bytes anywhere but in comments and strings. */
static Bytes as_ascii(Arena *arena, Bytes text) {
    char *copy = NULL;
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.data[i] <= '~')
            continue;
        copy = copy ? copy : arena_substring(arena, text.data, text.size);
        copy[i] = '?';
    }
    return copy ? (Bytes){copy, text.size} : text;
}

/* For line tables, llc marks the PTX as debug code, which ptxas refuses to optimise. Triton takes
 * the mark out again; clang asks for the directives alone, as here. */
static Bytes without_line_tables(Arena *arena, Bytes text) {
    static const char tables[] = "emissionKind: LineTablesOnly";
    if (ir_is_bitcode(text) || !strstr(text.data, tables))
        return text;
    Text out = {0};
    const char *rest = text.data;
    for (const char *found; (found = strstr(rest, tables)); rest = found + strlen(tables)) {
        text_append_bytes(&out, rest, (size_t)(found - rest));
        text_append(&out, "emissionKind: DebugDirectivesOnly");
    }
    text_append(&out, rest);
    return text_finish(&out, arena);
}

Bytes retarget_source(Arena *arena, const Kernel *kernel, const PrintOptions *options) {
    bool changes = retarget_replaced_arch(arena, kernel, options->arch) ||
                   retarget_lowers_version(kernel, options);
    if (kernel->module->language == &ptx_language)
        return as_ascii(arena, changes ? retarget_ptx(arena, kernel, options) : kernel->original);
    Bytes text = changes ? retarget_ir(arena, ir_text_of(arena, kernel->original), options->arch)
                         : kernel->original;
    if (options->newest_ptx)
        text = without_line_tables(arena, text);
    if (!ir_is_bitcode(text))
        text = ir_upgrade(arena, text, options->compiler_major);
    if (!options->for_nvvm)
        return ir_downgrade(arena, text, options->compiler_major).text;
    return nvvm_adapt_text(
        arena, ir_downgrade(arena, ir_text_of(arena, text), options->compiler_major).text);
}

const char *retarget_describe_downgrade(Arena *arena, const Kernel *kernel,
                                        const PrintOptions *options) {
    if (kernel->module->language != &ir_language || !kernel->original.size)
        return NULL;
    StringList changes = ir_downgrade(arena, kernel->original, options->compiler_major).changes;
    Text note = {0};
    LIST_EACH(change, &changes) {
        if (!note.size)
            text_printf(&note, "the IR is newer than LLVM %u, which gets it with these lowered",
                        options->compiler_major);
        text_printf(&note, "%s %s", change == changes.items ? ":" : ",", *change);
    }
    return note.size ? text_finish(&note, arena).data : NULL;
}
