#include "campaign/report/load_time.h"

#include <elf.h>
#include <string.h>

#include "runners/machine/elf.h"

/* A source can name any section, and linkers act on many names, so it is the harmless that are
 * listed. Each stands for all that start so. */
static const char *const passive_sections[] = {
    ".text",         ".data",        ".rodata",
    ".bss",          ".ltext",       ".ldata",
    ".lrodata",      ".lbss",        ".tdata",
    ".tbss",         ".eh_frame",    ".note",
    ".debug_",       ".comment",     ".symtab",
    ".strtab",       ".shstrtab",    ".rela",
    ".group",        ".AMDGPU",      ".gcc_except_table",
    ".llvm_addrsig", ".stack_sizes", NULL,
};

/* The C library's start-up files call these if they are defined; ROCm launches the last two. */
static const char *const called_symbols[] = {
    "_init",
    "_fini",
    "__gmon_start__",
    "__cxa_finalize",
    "_ITM_registerTMCloneTable",
    "_ITM_deregisterTMCloneTable",
    "amdgcn.device.init",
    "amdgcn.device.fini",
    NULL,
};

static bool is_listed(const char *name, const char *const *list,
                      bool (*matches)(const char *, const char *)) {
    while (*list && !matches(name, *list))
        list++;
    return *list;
}

static bool is_passive(const ElfSection *section) {
    if (section->type == SHT_INIT_ARRAY || section->type == SHT_FINI_ARRAY ||
        section->type == SHT_PREINIT_ARRAY)
        return false;
    return !section->size || is_listed(section->name, passive_sections, string_starts_with);
}

static bool check_object(const ElfFile *object, Error *err) {
    LIST_EACH(section, &object->sections) {
        if (!is_passive(section))
            return FAIL(err, "the section %s can run code when the kernel is loaded",
                        section->name);
    }
    LIST_EACH(symbol, &object->symbols) {
        /* AMD's objects give this type's number another meaning. */
        bool is_ifunc = symbol->type == STT_GNU_IFUNC && object->machine == EM_X86_64;
        if (is_ifunc || (symbol->section && is_listed(symbol->name, called_symbols, string_equal)))
            return FAIL(err, "the symbol %s runs code when the kernel is loaded", symbol->name);
    }
    return true;
}

bool load_time_check(const Bug *bug, Error *err) {
    /* Without code there is no host program, and CUDA's driver starts nothing by itself. */
    if (!verdict_blames_code(bug->judgement.verdict) ||
        judge_target(bug->judge)->arch.family == ARCH_NVIDIA)
        return true;
    Arena scratch = {0};
    ElfFile object;
    bool ok = elf_file_read(&scratch, bug->build.outputs[bug->pipeline.count - 1], &object, err) &&
              check_object(&object, err);
    arena_free(&scratch);
    return ok;
}
