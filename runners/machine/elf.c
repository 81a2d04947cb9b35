#include "runners/machine/elf.h"

#include <gelf.h>
#include <string.h>

typedef struct Reader {
    Arena *arena;
    Elf *elf;
    uint8_t *image;
    size_t image_size;
    ElfFile *file;
} Reader;

static const char *name_at(const Reader *reader, size_t table, size_t offset) {
    const char *name = elf_strptr(reader->elf, table, offset);
    return arena_string(reader->arena, name ? name : "");
}

static bool read_sections(const Reader *reader) {
    size_t count, names;
    if (elf_getshdrnum(reader->elf, &count) != 0 || elf_getshdrstrndx(reader->elf, &names) != 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(reader->elf, i), &header))
            return false;
        bool in_file = header.sh_type != SHT_NOBITS && header.sh_offset <= reader->image_size &&
                       header.sh_size <= reader->image_size - header.sh_offset;
        ElfSection section = {
            .name = name_at(reader, names, header.sh_name),
            .type = header.sh_type,
            .info = header.sh_info,
            .flags = header.sh_flags,
            .address = header.sh_addr,
            .alignment = header.sh_addralign,
            .bytes = in_file ? reader->image + header.sh_offset : NULL,
            .size = header.sh_size,
        };
        LIST_PUSH(reader->arena, &reader->file->sections, section);
        map_put(reader->arena, &reader->file->sections_by_name, section.name, strlen(section.name),
                i);
    }
    return true;
}

static bool read_symbols(const Reader *reader, Elf_Data *data, const GElf_Shdr *header) {
    ElfFile *file = reader->file;
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        bool placed = entry.st_shndx < SHN_LORESERVE;
        if (placed && entry.st_shndx >= file->sections.count)
            return false;
        ElfSymbol symbol = {
            .name = name_at(reader, header->sh_link, entry.st_name),
            .value = entry.st_value,
            .size = entry.st_size,
            .section = placed ? entry.st_shndx : 0,
            .type = GELF_ST_TYPE(entry.st_info),
            .binding = GELF_ST_BIND(entry.st_info),
            .other = entry.st_other,
        };
        map_put(reader->arena, &file->symbols_by_name, symbol.name, strlen(symbol.name),
                file->symbols.count);
        LIST_PUSH(reader->arena, &file->symbols, symbol);
    }
    return true;
}

static bool relocation_at(Elf_Data *data, bool has_addend, int index, GElf_Rela *entry) {
    GElf_Rel plain;
    if (has_addend)
        return gelf_getrela(data, index, entry);
    if (!gelf_getrel(data, index, &plain))
        return false;
    *entry = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

static bool read_relocations(const Reader *reader, Elf_Data *data, const GElf_Shdr *header) {
    ElfFile *file = reader->file;
    if (header->sh_info >= file->sections.count)
        return false;
    bool has_addend = header->sh_type == SHT_RELA;
    GElf_Rela entry;
    for (int i = 0; relocation_at(data, has_addend, i, &entry); i++) {
        ElfRelocation relocation = {entry.r_offset, (uint32_t)GELF_R_TYPE(entry.r_info),
                                    (uint32_t)GELF_R_SYM(entry.r_info), entry.r_addend, has_addend};
        if (relocation.symbol >= file->symbols.count)
            return false;
        LIST_PUSH(reader->arena, &file->sections.items[header->sh_info].relocations, relocation);
    }
    return true;
}

typedef bool TableReader(const Reader *reader, Elf_Data *data, const GElf_Shdr *header);

static bool read_tables(const Reader *reader, uint32_t type, TableReader *read_table) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(reader->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return false;
        if (header.sh_type == type && !read_table(reader, elf_getdata(section, NULL), &header))
            return false;
    }
    return true;
}

bool elf_file_read(Arena *arena, Bytes image, ElfFile *file, Error *err) {
    *file = (ElfFile){0};
    Reader reader = {arena, NULL, arena_copy(arena, image.data, image.size), image.size, file};
    elf_version(EV_CURRENT);
    reader.elf = elf_memory((char *)reader.image, image.size);
    GElf_Ehdr header;
    bool ok = reader.elf && gelf_getclass(reader.elf) == ELFCLASS64 &&
              gelf_getehdr(reader.elf, &header) && read_sections(&reader) &&
              read_tables(&reader, SHT_SYMTAB, read_symbols) &&
              read_tables(&reader, SHT_REL, read_relocations) &&
              read_tables(&reader, SHT_RELA, read_relocations);
    elf_end(reader.elf);
    if (!ok)
        return FAIL(err, "the compiler's output is not a well-formed 64-bit ELF file");
    file->image = (Bytes){(const char *)reader.image, image.size};
    file->machine = header.e_machine;
    file->flags = header.e_flags;
    return true;
}

const ElfSection *elf_file_section(const ElfFile *file, const char *name) {
    uint32_t index;
    return map_find(&file->sections_by_name, name, strlen(name), &index)
               ? &file->sections.items[index]
               : NULL;
}

const ElfSymbol *elf_file_symbol(const ElfFile *file, const char *name) {
    uint32_t index;
    return map_find(&file->symbols_by_name, name, strlen(name), &index)
               ? &file->symbols.items[index]
               : NULL;
}
