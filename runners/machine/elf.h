/* elf.h: the sections, symbols and relocations of a 64-bit ELF file, through libelf.
 * Everything lives in the arena, section contents included. Indices are the
 * file's own, and are checked: a compiler under test may write anything. */
#ifndef LANESMITH_RUNNERS_MACHINE_ELF_H
#define LANESMITH_RUNNERS_MACHINE_ELF_H
#include "core/base/error.h"
#include "core/base/list.h"
#include "core/base/map.h"
#include "core/base/text.h"

typedef struct ElfRelocation {
    uint64_t offset;
    uint32_t type;
    uint32_t symbol;
    int64_t addend;
    bool has_addend; /* otherwise the addend is in the section's bytes */
} ElfRelocation;

typedef struct ElfSection {
    const char *name;
    uint32_t type, info;
    uint64_t flags, address, alignment;
    uint8_t *bytes; /* NULL if it takes no room in the file; may be patched */
    size_t size;
    LIST(ElfRelocation) relocations; /* those that apply to this section */
} ElfSection;

typedef struct ElfSymbol {
    const char *name;
    uint64_t value, size;
    uint32_t section; /* 0 if it is undefined, absolute or common */
    uint8_t type, binding, other;
} ElfSymbol;

typedef struct ElfFile {
    Bytes image; /* a copy, in which the sections' bytes lie */
    uint32_t machine, flags;
    LIST(ElfSection) sections;
    LIST(ElfSymbol) symbols;
    Map sections_by_name, symbols_by_name;
} ElfFile;

bool elf_file_read(Arena *arena, Bytes image, ElfFile *file, Error *err);
/* NULL if there is none of that name. */
const ElfSection *elf_file_section(const ElfFile *file, const char *name);
const ElfSymbol *elf_file_symbol(const ElfFile *file, const char *name);

#endif
