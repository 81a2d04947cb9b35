#include "runners/emulators/amdgpu/machine/code_object.h"

#include <elf.h>
#include <string.h>

#include "core/numeric/integer.h"

enum { MAX_IMAGE_BYTES = 1 << 28, SECTION_ALIGNMENT = 256 };

#define NOT_LOADED UINT64_MAX

typedef enum Segment { SEGMENT_CODE, SEGMENT_CONSTANTS, SEGMENT_VARIABLES, SEGMENT_NONE } Segment;

typedef struct RelocationKind {
    unsigned size, shift;
    bool relative;
    bool indirect; /* names the symbol's slot in the table of addresses (the GOT) */
} RelocationKind;

/* By type, from "Relocation Records" in LLVM's AMDGPUUsage. */
static const RelocationKind relocation_kinds[] = {
    [1] = {4, 0},
    [2] = {4, 32},
    [3] = {8, 0},
    [4] = {4, 0, .relative = true},
    [5] = {8, 0, .relative = true},
    [6] = {4, 0},
    [7] = {4, 0, .relative = true, .indirect = true},
    [8] = {4, 0, .relative = true, .indirect = true},
    [9] = {4, 32, .relative = true, .indirect = true},
    [10] = {4, 0, .relative = true},
    [11] = {4, 32, .relative = true},
};

static Segment segment_of(const ElfSection *section) {
    if (!(section->flags & SHF_ALLOC) || section->type == SHT_NOTE)
        return SEGMENT_NONE;
    if (section->flags & SHF_EXECINSTR)
        return SEGMENT_CODE;
    return section->flags & SHF_WRITE ? SEGMENT_VARIABLES : SEGMENT_CONSTANTS;
}

static bool refuse_size(GcnCodeObject *object, Error *err) {
    object->is_too_large = true;
    return FAIL(
        err,
        "the emulator has %d MiB for code and variables; use smaller variables or --runner gpu",
        MAX_IMAGE_BYTES >> 20);
}

static bool place_segment(GcnCodeObject *object, Segment segment, Error *err) {
    for (uint32_t i = 0; i < object->file.sections.count; i++) {
        const ElfSection *section = &object->file.sections.items[i];
        if (segment_of(section) != segment)
            continue;
        if (MAX_OF(section->size, section->alignment) > MAX_IMAGE_BYTES ||
            object->size + section->size > MAX_IMAGE_BYTES)
            return refuse_size(object, err);
        object->section_offsets[i] = align_up(object->size, MAX_OF(section->alignment, 1));
        object->size = align_up(object->section_offsets[i] + section->size, SECTION_ALIGNMENT);
    }
    return true;
}

/* The table of addresses follows the code, with a slot for each symbol. */
static uint64_t slot_offset(const GcnCodeObject *object, uint32_t symbol) {
    return object->code_end + symbol * sizeof(uint64_t);
}

static bool place_unlinked(GcnCodeObject *object, Error *err) {
    if (!place_segment(object, SEGMENT_CODE, err))
        return false;
    object->code_end = object->size;
    object->size = slot_offset(object, object->file.symbols.count);
    if (!place_segment(object, SEGMENT_CONSTANTS, err))
        return false;
    object->constants_end = object->size;
    return place_segment(object, SEGMENT_VARIABLES, err);
}

/* ld.lld has chosen the addresses, with all that is writable last. */
static bool place_linked(GcnCodeObject *object, Error *err) {
    for (uint32_t i = 0; i < object->file.sections.count; i++) {
        const ElfSection *section = &object->file.sections.items[i];
        Segment segment = segment_of(section);
        if (segment == SEGMENT_NONE)
            continue;
        if (MAX_OF(section->address, section->size) > MAX_IMAGE_BYTES)
            return refuse_size(object, err);
        size_t end = align_up(section->address + section->size, SECTION_ALIGNMENT);
        object->section_offsets[i] = section->address;
        object->size = MAX_OF(object->size, end);
        if (segment == SEGMENT_CODE)
            object->code_end = MAX_OF(object->code_end, end);
        if (segment != SEGMENT_VARIABLES)
            object->constants_end = MAX_OF(object->constants_end, end);
    }
    LIST_EACH(symbol, &object->file.symbols) {
        symbol->value -= object->file.sections.items[symbol->section].address;
    }
    return true;
}

/* A common symbol has a size but no section, and its value is its alignment. */
static void give_common_symbols_sections(Arena *arena, ElfFile *file) {
    LIST_EACH(symbol, &file->symbols) {
        if (symbol->section || symbol->type != STT_OBJECT || !symbol->size)
            continue;
        symbol->section = file->sections.count;
        LIST_PUSH(arena, &file->sections,
                  (ElfSection){".bss", SHT_NOBITS, .flags = SHF_ALLOC | SHF_WRITE,
                               .alignment = symbol->value, .size = symbol->size});
        symbol->value = 0;
    }
}

static bool lay_out(Arena *arena, GcnCodeObject *object, Error *err) {
    give_common_symbols_sections(arena, &object->file);
    uint32_t count = object->file.sections.count;
    object->section_offsets = ARENA_ARRAY(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        object->section_offsets[i] = NOT_LOADED;
    bool is_linked = elf_file_section(&object->file, ".dynamic") != NULL;
    if (!(is_linked ? place_linked(object, err) : place_unlinked(object, err)))
        return false;

    object->image = ARENA_ARRAY(arena, uint8_t, object->size);
    for (uint32_t i = 0; i < count; i++) {
        const ElfSection *section = &object->file.sections.items[i];
        if (object->section_offsets[i] != NOT_LOADED && section->bytes)
            memcpy(object->image + object->section_offsets[i], section->bytes, section->size);
    }
    return true;
}

static uint64_t symbol_address(const GcnCodeObject *object, const ElfSymbol *symbol) {
    uint64_t section_offset = object->section_offsets[symbol->section];
    if (section_offset == NOT_LOADED)
        return UNDEFINED_SYMBOLS_ADDRESS + (uint64_t)(symbol - object->file.symbols.items);
    return IMAGE_ADDRESS + section_offset + symbol->value;
}

static bool relocate(GcnCodeObject *object, uint32_t section_index, const ElfRelocation *relocation,
                     Error *err) {
    const ElfSection *section = &object->file.sections.items[section_index];
    if (relocation->type >= COUNT_OF(relocation_kinds) || !relocation->has_addend)
        return FAIL(err, "%s has a relocation of unknown type %u", section->name, relocation->type);
    const RelocationKind *kind = &relocation_kinds[relocation->type];
    if (relocation->offset > section->size || kind->size > section->size - relocation->offset)
        return FAIL(err, "a relocation lies outside %s", section->name);

    uint64_t place = object->section_offsets[section_index] + relocation->offset;
    uint64_t value = symbol_address(object, &object->file.symbols.items[relocation->symbol]);
    if (kind->indirect) {
        memcpy(object->image + slot_offset(object, relocation->symbol), &value, sizeof value);
        value = IMAGE_ADDRESS + slot_offset(object, relocation->symbol);
    }
    value += (uint64_t)relocation->addend;
    if (kind->relative)
        value -= IMAGE_ADDRESS + place;
    value >>= kind->shift;
    memcpy(object->image + place, &value, kind->size);
    return true;
}

/* What the linker leaves to the loader: whole addresses, of a symbol or within the image. */
static bool relocate_linked(GcnCodeObject *object, Error *err) {
    enum { ABSOLUTE_64 = 3, RELATIVE_64 = 13 };
    const ElfSection *table = elf_file_section(&object->file, ".rela.dyn");
    const ElfSection *symbols = elf_file_section(&object->file, ".dynsym");
    if (!table || !table->bytes || !symbols || !symbols->bytes)
        return true;
    Elf64_Rela entry;
    for (size_t at = 0; at + sizeof entry <= table->size; at += sizeof entry) {
        memcpy(&entry, table->bytes + at, sizeof entry);
        Elf64_Sym symbol;
        uint64_t type = ELF64_R_TYPE(entry.r_info), index = ELF64_R_SYM(entry.r_info);
        if ((type != ABSOLUTE_64 && type != RELATIVE_64) ||
            index >= symbols->size / sizeof symbol || entry.r_offset >= object->size ||
            object->size - entry.r_offset < sizeof(uint64_t))
            return FAIL(err, "the code object has a dynamic relocation that cannot be applied");
        memcpy(&symbol, symbols->bytes + index * sizeof symbol, sizeof symbol);
        uint64_t value = IMAGE_ADDRESS + symbol.st_value + (uint64_t)entry.r_addend;
        memcpy(object->image + entry.r_offset, &value, sizeof value);
    }
    return true;
}

bool gcn_code_object_load(Arena *arena, Bytes contents, GcnCodeObject *object, Error *err) {
    *object = (GcnCodeObject){0};
    if (!elf_file_read(arena, contents, &object->file, err))
        return false;
    if (object->file.machine != EM_AMDGPU)
        return FAIL(err, "the image is not an AMDGPU code object");
    if (!lay_out(arena, object, err) || !relocate_linked(object, err))
        return false;
    for (uint32_t i = 0; i < object->file.sections.count; i++) {
        LIST_EACH(relocation, &object->file.sections.items[i].relocations) {
            if (object->section_offsets[i] != NOT_LOADED && !relocate(object, i, relocation, err))
                return false;
        }
    }
    LIST_EACH(symbol, &object->file.symbols) {
        if (symbol->type == STT_FUNC && symbol->section)
            LIST_PUSH(arena, &object->functions,
                      (GcnCodeSymbol){symbol->name, symbol_address(object, symbol), symbol->size});
    }
    const ElfSection *notes = elf_file_section(&object->file, ".note");
    if (!notes || !notes->bytes)
        return FAIL(err, "the code object has no metadata; compile for amdgcn-amd-amdhsa");
    return gcn_metadata_read(arena, (Bytes){(const char *)notes->bytes, notes->size},
                             &object->kernels, err);
}

bool gcn_symbol_offset(const GcnCodeObject *object, const char *name, size_t size,
                       uint64_t *offset) {
    const ElfSymbol *symbol = elf_file_symbol(&object->file, name);
    if (!symbol)
        return false;
    *offset = symbol_address(object, symbol) - IMAGE_ADDRESS;
    return *offset <= object->size && size <= object->size - *offset;
}

static bool read_descriptor(const GcnCodeObject *object, GcnLoadedKernel *kernel, Error *err) {
    Bytes name = kernel->metadata->name;
    Text symbol = {0};
    text_printf(&symbol, "%.*s.kd", (int)name.size, name.data);
    uint64_t offset;
    bool found =
        gcn_symbol_offset(object, text_string(&symbol), sizeof kernel->descriptor, &offset);
    text_free(&symbol);
    if (!found)
        return FAIL(err, "kernel %.*s has no descriptor", (int)name.size, name.data);
    memcpy(&kernel->descriptor, object->image + offset, sizeof kernel->descriptor);
    kernel->entry = IMAGE_ADDRESS + offset + (uint64_t)kernel->descriptor.entry_offset;
    return true;
}

bool gcn_code_object_kernel(const GcnCodeObject *object, const char *name, GcnLoadedKernel *kernel,
                            Error *err) {
    LIST_EACH(metadata, &object->kernels) {
        if (name ? gcn_metadata_text_is(metadata->name, name) : object->kernels.count == 1) {
            kernel->metadata = metadata;
            return read_descriptor(object, kernel, err);
        }
    }
    if (!name)
        return FAIL(err, "the code object has %u kernels; name one", object->kernels.count);
    return FAIL(err, "the code object has no kernel named %s", name);
}

const GcnCodeSymbol *gcn_function_at(const GcnCodeObject *object, uint64_t address) {
    LIST_EACH(function, &object->functions) {
        if (address - function->address < function->size)
            return function;
    }
    return NULL;
}

const char *gcn_undefined_symbol_at(const GcnCodeObject *object, uint64_t address) {
    uint64_t index = address - UNDEFINED_SYMBOLS_ADDRESS;
    return index < object->file.symbols.count ? object->file.symbols.items[index].name : NULL;
}
