#include "oracle/judge/retarget.h"

#include <string.h>

#include "core/ir/import/import.h"
#include "core/ptx/build.h"
#include "core/ptx/ptx.h"
#include "core/ptx/table.h"

#define TARGET_CPU "\"target-cpu\"=\""

bool retarget_needed(const Kernel *kernel, const Arch *arch) {
    if (!kernel->original.size || string_equal(kernel->module->arch.name, arch->name))
        return false;
    LIST_EACH(function, &kernel->module->functions) {
        LIST_EACH(attribute, &function->attributes) {
            if (string_starts_with(*attribute, TARGET_CPU))
                return true;
        }
    }
    return kernel->module->language == &ptx_language;
}

/* Replaces the word after a directive that starts a line. */
static Bytes replace_directive(Arena *arena, Bytes text, const char *directive, const char *word) {
    for (const char *line = text.data; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\n");
        if (!string_starts_with(line, directive))
            continue;
        const char *old = line + strlen(directive);
        old += strspn(old, " \t\n");
        Text out = {0};
        text_append_bytes(&out, text.data, (size_t)(old - text.data));
        text_append(&out, word);
        text_append(&out, old + strcspn(old, ", \t\n/"));
        return text_finish(&out, arena);
    }
    return text;
}

bool retarget_lowers_version(const Kernel *kernel, const PrintOptions *options) {
    return options->newest_ptx && kernel->module->version > options->newest_ptx;
}

static Bytes retarget_ptx(Arena *arena, const Kernel *kernel, const PrintOptions *options) {
    const Arch *arch = options->arch;
    uint32_t own =
        retarget_lowers_version(kernel, options) ? options->newest_ptx : kernel->module->version;
    uint32_t version = MAX_OF(own, ptx_arch_version(arch));
    Bytes text = replace_directive(arena, kernel->original, ".target", arch->name);
    return replace_directive(arena, text, ".version",
                             arena_printf(arena, "%u.%u", version / 10, version % 10));
}

/* A function's own CPU and features would override -mcpu. */
static Bytes retarget_ir(Arena *arena, Bytes text, const Arch *arch) {
    const struct {
        const char *key, *value;
    } attributes[] = {{TARGET_CPU, arch->name}, {"\"target-features\"=\"", ""}};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        Text out = {0};
        const char *rest = text.data;
        for (const char *key; (key = strstr(rest, attributes[i].key));) {
            const char *old = key + strlen(attributes[i].key);
            text_append_bytes(&out, rest, (size_t)(old - rest));
            text_append(&out, attributes[i].value);
            rest = old + strcspn(old, "\"");
        }
        text_append(&out, rest);
        text = text_finish(&out, arena);
    }
    return text;
}

Bytes retarget_source(Arena *arena, const Kernel *kernel, const PrintOptions *options) {
    if (!retarget_needed(kernel, options->arch) && !retarget_lowers_version(kernel, options))
        return kernel->original;
    if (kernel->module->language == &ptx_language)
        return retarget_ptx(arena, kernel, options);
    return retarget_ir(arena, ir_text_of(arena, kernel->original), options->arch);
}
