#include "campaign/steer/disassembler.h"

#include <string.h>

#include "core/base/file.h"
#include "reducer/localize/bisect/slice.h"

/* From the first `start` up to the next `end`. */
static const char *excerpt(Arena *arena, const char *text, const char *start, const char *end) {
    const char *from = strstr(text, start), *to = from ? strstr(from, end) : NULL;
    return to ? arena_substring(arena, from, (size_t)(to - from)) : from ? from : "";
}

static const char *list_x86(BatchDisassembler *disassembler, Arena *arena, const CompiledCode *code,
                            Error *err) {
    if (disassembler->image != code->image.data)
        disassembler->text = disassemble_x86(disassembler->judge, arena, code->image, err);
    disassembler->image = code->image.data;
    return disassembler->text ? excerpt(arena, disassembler->text,
                                        arena_printf(arena, "<%s>:", code->symbol), "\n\n")
                              : NULL;
}

static const char *list_by_emulator(BatchDisassembler *disassembler, Arena *arena,
                                    const CompiledCode *code, Error *err) {
    const Target *target = judge_target(disassembler->judge);
    const Runner *runner = target->kind->emulator;
    RunnerConfig config = {target->arch,
                           path_folder(arena, judge_compiler_path(disassembler->judge))};
    if (!disassembler->emulator && !(disassembler->emulator = runner->open(&config, err))) {
        error_prefix(err, "--guided cannot read the machine code: ");
        return NULL;
    }
    if (disassembler->image != code->image.data &&
        !runner->load(disassembler->emulator, code->image, err))
        return NULL;
    disassembler->image = code->image.data;
    Text text = {0};
    Error ignored;
    runner->listing(disassembler->emulator, code->symbol, &text, &ignored);
    return text_finish(&text, arena).data;
}

bool batch_disassembler_read(BatchDisassembler *disassembler, Arena *arena,
                             const CompiledCode *code, AssemblyLines *lines, Error *err) {
    const TargetKind *kind = judge_target(disassembler->judge)->kind;
    AssemblyReader *read = kind->family == ARCH_AMD ? assembly_read_gcn : assembly_read_sass;
    const char *listing = code->listing;
    if (kind->family == ARCH_X86) {
        read = assembly_read_x86;
        listing = list_x86(disassembler, arena, code, err);
    } else if (!kind->emulator) {
        read = assembly_read_ptx;
        listing = excerpt(arena, code->image.data, arena_printf(arena, ".entry %s(", code->symbol),
                          "\n}");
    } else if (!listing) {
        listing = list_by_emulator(disassembler, arena, code, err);
    }
    if (listing)
        *lines = read(arena, listing);
    return listing != NULL;
}

void batch_disassembler_close(BatchDisassembler *disassembler) {
    if (disassembler->emulator)
        judge_target(disassembler->judge)->kind->emulator->close(disassembler->emulator);
}
