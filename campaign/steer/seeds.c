#include "campaign/steer/seeds.h"

#include "campaign/store/finding_input.h"
#include "core/base/file.h"
#include "core/base/self.h"
#include "core/ir/nvvm_ir.h"
#include "core/ir/table.h"
#include "core/ptx/ptx.h"
#include "core/ptx/table.h"
#include "oracle/reference/reference.h"

static bool is_available(const Module *module, const Instr *instr, const Arch *arch) {
    if (module->language->effects(instr) & EFFECT_UNKNOWN)
        return true;
    return module->language == &ptx_language ? ptx_form_available(instr, arch)
                                             : ir_op_available(ir_op_of(instr), arch, 0);
}

/* An instruction that the chip lacks would crash llc, and that is no bug. */
static bool fits(Arena *arena, const Kernel *kernel, const Target *target, Error *err) {
    const Module *module = kernel->module;
    const char *name = target_portable_name(arena, target);
    if (module->language != target_language(target) || module->arch.family != target->arch.family)
        return FAIL(err, "it is not written for %s", name);
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                if (!is_available(module, instr, &target->arch))
                    return FAIL(err, "line %u has an instruction that %s lacks", instr->line, name);
            }
        }
    }
    const char *unsupported =
        target_uses_nvvm(target) ? nvvm_find_unsupported(arena, module) : NULL;
    if (unsupported)
        return FAIL(err, "it has %s, which %s lacks", unsupported, name);
    Arena scratch = {0};
    Outcome outcome;
    bool ok = reference_run(&scratch, module, kernel->launches.items, &(ReferenceOptions){0},
                            &outcome, err) &&
              (outcome.status == RUN_OK || FAIL(err, "the reference stops: %s", outcome.detail));
    arena_free(&scratch);
    return ok;
}

/* Gives the kernel to each target that it fits. If it fits none, the error is that of a target of
 * its own family, where there is one. */
static bool add_to_targets(Arena *arena, const Kernel *kernel, const SeedLoader *loader,
                           Error *err) {
    bool is_taken = false;
    for (uint32_t i = 0; i < loader->target_count; i++) {
        const Target *target = &loader->targets[i];
        Kernel copy = kernel_copy(arena, kernel);
        Error problem;
        bool is_own_family = copy.module->arch.family == target->arch.family;
        copy.original = (Bytes){0};
        copy.module->arch = is_own_family ? target->arch : copy.module->arch;
        if (fits(arena, &copy, target, &problem)) {
            LIST_PUSH(arena, &loader->seeds[i], copy);
            is_taken = true;
        } else if (is_own_family || i == 0) {
            *err = problem;
        }
    }
    return is_taken;
}

static bool add_file(Arena *arena, const char *path, const SeedLoader *loader, Error *err) {
    InputKernel input;
    InputPath resolved;
    if (!input_path_resolve(arena, path, &resolved, err) ||
        !input_load_first(arena, &resolved, &(InputOptions){0}, loader->judges, &input, err))
        return false;
    if (input.kernel.original.size > CORPUS_ENTRY_BYTES / 2)
        return FAIL(err, "%s is no seed: it has over %d bytes", path, CORPUS_ENTRY_BYTES / 2);
    if (add_to_targets(arena, &input.kernel, loader, err))
        return true;
    error_prefix(err, "%s is no seed: ", path);
    return false;
}

/* A folder may hold other things too, so only one with no seed at all is an error. */
static bool add_folder(Arena *arena, const char *folder, bool is_quiet, const SeedLoader *loader,
                       Error *err) {
    StringList names = {0};
    bool has_seed = false;
    if (!folder_list(arena, folder, &names, err))
        return false;
    LIST_EACH(name, &names) {
        Error problem;
        if (add_file(arena, path_join(arena, folder, *name), loader, &problem))
            has_seed = true;
        else if (!is_quiet)
            loader->warn(problem.message);
    }
    return has_seed || FAIL(err, "%s has no kernel that can seed these targets", folder);
}

bool seeds_add_path(Arena *arena, const char *path, const SeedLoader *loader, Error *err) {
    return folder_exists(path) ? add_folder(arena, path, false, loader, err)
                               : add_file(arena, path, loader, err);
}

void seeds_add_builtin(Arena *arena, const SeedLoader *loader) {
    Error ignored;
    const char *root = self_data_folder(arena, "corpus", &ignored);
    bool has_ptx = false, has_ir = false;
    for (uint32_t i = 0; i < loader->target_count; i++)
        *(target_language(&loader->targets[i]) == &ptx_language ? &has_ptx : &has_ir) = true;
    if (root && has_ptx)
        add_folder(arena, path_join(arena, root, "ptx"), true, loader, &ignored);
    if (root && has_ir)
        add_folder(arena, path_join(arena, root, "ir"), true, loader, &ignored);
}
