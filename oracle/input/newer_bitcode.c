#include "oracle/input/newer_bitcode.h"

#include "core/ir/reader/bitcode.h"
#include "runners/compilers/installed.h"
#include "runners/compilers/llvm.h"

enum { CPU_SECONDS = 60 };

Bytes newer_bitcode_as_text(Arena *arena, Bytes file) {
    Error ignored; /* the reader will say what is wrong */
    if (!ir_is_bitcode(file) || ir_read(arena, &(Source){"", file}, &ignored))
        return file;
    const CompilerList *installed = compilers_installed(&opt_kind);
    if (!installed->count)
        return file;
    Stage stage = {.compiler = installed->items[0],
                   .io_arguments = (const char *const[]){"-S", "-o", "-", NULL}};
    StageResult text;
    bool ran = stage_run(arena, &stage, file, CPU_SECONDS, &text, &ignored);
    return ran && text.status == BUILD_OK ? text.output : file;
}
