#include "campaign/store/finding_input.h"

#include <string.h>

#include "campaign/store/finding.h"
#include "core/base/file.h"
#include "oracle/input/triton.h"
#include "runners/compilers/installed.h"
#include "runners/compilers/pipeline.h"

static bool needed_gpu(const StoredFinding *finding, const TargetKind *kind) {
    return verdict_blames_code(finding->verdict) && kind->emulator && finding->runner &&
           string_equal(finding->runner, kind->hardware->name);
}

bool input_path_resolve(Arena *arena, const char *name, InputPath *path, Error *err) {
    *path = (InputPath){name};
    if (!folder_exists(name))
        return true;
    if (!is_finding_folder(arena, name)) {
        path->name = triton_folder_kernel(arena, name);
        return path->name || FAIL(err,
                                  "%s is a folder, but neither a finding's, with a " FINDING_FILE
                                  ", nor one entry of Triton's cache; name a kernel's file in it",
                                  name);
    }
    StoredFinding finding;
    if (!finding_read(arena, name, &finding, err))
        return false;
    FindingOrigin *origin = ARENA_NEW(arena, FindingOrigin);
    if (!target_parse(arena, finding.target, &origin->target, err)) {
        error_prefix(err, "%s: ", name);
        return false;
    }
    const Compiler *same = compiler_with_version(
        compilers_installed(target_compiler_kind(&origin->target)), finding.compiler);
    origin->target.installed = same ? same->path : NULL;
    origin->kernel_path = finding.kernel_path;
    origin->is_source = source_kind_of_name(finding.kernel_path) == SOURCE_CPP;
    origin->needed_gpu = needed_gpu(&finding, origin->target.kind);
    origin->description = arena_printf(
        arena, "%s on %s, with version %s at %s", verdict_name(finding.verdict), finding.target,
        finding.compiler, finding.compiler_path ? finding.compiler_path : "an unknown path");
    if (finding.title)
        origin->title = arena_substring(arena, finding.title, strcspn(finding.title, "\n"));
    if (finding.disputed)
        origin->dispute = arena_printf(arena, "a vendor could dispute it: %s", finding.disputed);
    path->finding = origin;
    return true;
}
