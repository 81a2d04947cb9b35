#include "runners/emulators/sass/machine/cubin.h"

#include "core/program/launch.h"
#include "runners/emulators/sass/decode/scan.h"

/* .nv.info.KERNEL is a run of records: a format, an attribute, and a 16-bit value or size. */
enum {
    RECORD_HEADER_BYTES = 4,
    FORMAT_SIZED = 4,
    ATTRIBUTE_PARAMETER_BANK = 0x0a,
    ATTRIBUTE_PARAMETER = 0x17,
    PARAMETER_SIZE_SHIFT = 18,
};

enum { DYNAMIC_SHARED_ALIGNMENT = 16 };

typedef struct ParameterBankRecord {
    uint32_t symbol;
    uint16_t start, size;
} ParameterBankRecord;

typedef struct ParameterRecord {
    uint32_t index;
    uint16_t ordinal, offset;
    uint32_t size_and_flags;
} ParameterRecord;

int sass_section_bank(const ElfSection *section) {
    Bytes name = bytes_of_string(section->name);
    uint64_t bank;
    bool is_bank = scan_literal(&name, ".nv.constant") && scan_digits(&name, 10, &bank) &&
                   bank < SASS_CONSTANT_BANKS;
    return is_bank ? (int)bank : -1;
}

static bool is_module_data(const ElfSection *section) {
    if (string_starts_with(section->name, ".nv.global"))
        return true;
    return sass_section_bank(section) > 0 && !strchr(section->name + strlen(".nv."), '.');
}

SassCubin *sass_cubin_create(Arena *arena, const SassDecoder *decoder, const SassChip *chip,
                             const ElfFile *elf, Bytes listing) {
    SassCubin *cubin = ARENA_NEW(arena, SassCubin);
    *cubin = (SassCubin){arena, decoder, chip, *elf, sass_listing_read(arena, listing)};
    cubin->code = ARENA_ARRAY(arena, SassCode, cubin->listing.sections.count);
    for (uint32_t i = 0; i < elf->sections.count; i++)
        if (is_module_data(&elf->sections.items[i]))
            LIST_PUSH(arena, &cubin->data_sections, i);
    return cubin;
}

const SassCode *sass_cubin_code(SassCubin *cubin, uint32_t section) {
    if (section >= cubin->listing.sections.count)
        return NULL;
    SassCode *code = &cubin->code[section];
    if (!code->instructions)
        *code = sass_decode(cubin->decoder, cubin->arena, &cubin->listing, &cubin->elf, section);
    return code;
}

/* ptxas names a variable $__NAME__7 if it is declared in a function, and $__NAME__7$1 if it is
 * declared in a nested block. */
static bool names_variable(const ElfSymbol *symbol, const char *name) {
    Bytes rest = bytes_of_string(symbol->name);
    uint64_t number;
    return scan_equals(rest, name) ||
           (scan_literal(&rest, "$__") && scan_literal(&rest, name) && scan_literal(&rest, "__") &&
            scan_digits(&rest, 10, &number) && (rest.size == 0 || scan_peek(&rest) == '$'));
}

const ElfSymbol *sass_cubin_variable(const SassCubin *cubin, const char *name) {
    const ElfSymbol *found = NULL;
    LIST_EACH(symbol, &cubin->elf.symbols) {
        if (!names_variable(symbol, name) ||
            !is_module_data(&cubin->elf.sections.items[symbol->section]))
            continue;
        if (found)
            return NULL;
        found = symbol;
    }
    return found;
}

static void add_parameter(Arena *arena, const ParameterRecord *record, SassKernel *kernel) {
    if (record->ordinal >= LAUNCH_MAX_ARGS)
        return;
    while (kernel->parameters.count <= record->ordinal)
        LIST_PUSH(arena, &kernel->parameters, (SassParameter){0});
    kernel->parameters.items[record->ordinal] =
        (SassParameter){record->offset, record->size_and_flags >> PARAMETER_SIZE_SHIFT};
}

static void read_parameters(Arena *arena, const ElfSection *info, SassKernel *kernel) {
    ParameterBankRecord bank = {0};
    ParameterRecord parameter;
    for (size_t at = 0; at + RECORD_HEADER_BYTES <= info->size;) {
        const uint8_t *header = info->bytes + at, *payload = header + RECORD_HEADER_BYTES;
        size_t size = header[0] == FORMAT_SIZED ? header[2] | (size_t)header[3] << 8 : 0;
        at += RECORD_HEADER_BYTES + size;
        if (at > info->size)
            break;
        if (header[1] == ATTRIBUTE_PARAMETER_BANK && size >= sizeof bank)
            memcpy(&bank, payload, sizeof bank);
        if (header[1] == ATTRIBUTE_PARAMETER && size >= sizeof parameter) {
            memcpy(&parameter, payload, sizeof parameter);
            add_parameter(arena, &parameter, kernel);
        }
    }
    LIST_EACH(each, &kernel->parameters)
        each->offset += bank.start;
}

bool sass_cubin_kernel(const SassCubin *cubin, Arena *arena, const char *name, SassKernel *kernel) {
    const ElfFile *elf = &cubin->elf;
    *kernel = (SassKernel){0};
    if (!map_find(&cubin->listing.by_name, name, strlen(name), &kernel->section))
        return false;
    const ElfSection *info = elf_file_section(elf, arena_printf(arena, ".nv.info.%s", name));
    if (info && info->bytes)
        read_parameters(arena, info, kernel);

    const ElfSection *shared = elf_file_section(elf, arena_printf(arena, ".nv.shared.%s", name));
    uint64_t shared_bytes = shared ? MIN_OF(shared->size, LAUNCH_MAX_SHARED_BYTES) : 0;
    shared_bytes = MAX_OF(shared_bytes, cubin->chip->reserved_shared_bytes);
    kernel->shared_bytes = (uint32_t)align_up(shared_bytes, DYNAMIC_SHARED_ALIGNMENT);

    const ElfSection *tables = elf_file_section(elf, arena_printf(arena, ".nv.constant2.%s", name));
    if (tables)
        LIST_PUSH(arena, &kernel->data_sections, (uint32_t)(tables - elf->sections.items));
    return true;
}
