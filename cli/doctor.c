#include <stdio.h>

#include "campaign/store/campaign_compiler.h"
#include "cli/campaign_targets.h"
#include "core/base/install_hint.h"
#include "core/base/self.h"
#include "core/base/version.h"
#include "oracle/judge/result_json.h"
#include "runners/compilers/clang.h"
#include "runners/compilers/installed.h"
#include "runners/compilers/llvm.h"
#include "runners/compilers/nvcc.h"
#include "runners/compilers/nvvm.h"
#include "runners/compilers/ptxas.h"
#include "runners/hardware/gpus.h"

typedef struct DoctorSettings {
    bool json;
} DoctorSettings;

static const Option options[] = {
    {"--json", 0, NULL, option_flag, offsetof(DoctorSettings, json), "the same as one JSON object"},
    {NULL},
};

static json_t *list_tools(Arena *arena) {
    static const CompilerKind nvdisasm = {"nvdisasm", ", V"}, lld = {"ld.lld", "LLD "};
    const CompilerKind *const kinds[] = {&ptxas_kind, &nvdisasm, &nvcc_kind, &nvvm_kind,
                                         &clang_kind, &opt_kind, &llc_kind,  &lld};
    json_t *tools = json_array();
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *name = kinds[i]->name;
        StringList paths = compiler_candidates(arena, kinds[i]);
        LIST_EACH(path, &paths) {
            Compiler found;
            Error err;
            bool runs = compiler_identify(arena, kinds[i], *path, &found, &err);
            const char *problem = runs ? NULL : err.message;
            if (runs && found.major && found.major < kinds[i]->least_major)
                problem = "too old to be chosen";
            json_array_append_new(tools,
                                  json_pack("{s:s, s:o, s:o, s:o}", "name", name, "version",
                                            json_text(runs ? found.version : NULL), "path",
                                            json_text(*path), "problem", json_text(problem)));
        }
        if (!paths.count)
            json_array_append_new(
                tools, json_pack("{s:s, s:n, s:n, s:o}", "name", name, "version", "path", "problem",
                                 json_sprintf("missing: %s", install_hint(arena, name))));
    }
    return tools;
}

static json_t *list_gpus(void) {
    static const char *const vendors[] = {[ARCH_NVIDIA] = "NVIDIA", [ARCH_AMD] = "AMD"};
    json_t *gpus = json_array();
    for (ArchFamily family = 0; family < COUNT_OF(vendors); family++) {
        const GpuList *found = gpus_find(family);
        LIST_EACH(gpu, &found->gpus) {
            json_array_append_new(gpus, json_pack("{s:s, s:i, s:s, s:o, s:o}", "vendor",
                                                  vendors[family], "index", (int)gpu->index, "arch",
                                                  gpu->arch.name, "name", json_text(gpu->name),
                                                  "driver", json_text(gpu->driver)));
        }
        if (!found->gpus.count)
            json_array_append_new(gpus, json_pack("{s:s, s:o}", "vendor", vendors[family],
                                                  "problem", json_text(found->problem)));
    }
    return gpus;
}

static json_t *list_versions(const Target *target) {
    json_t *versions = json_array();
    LIST_EACH(compiler, compilers_installed(target_compiler_kind(target))) {
        bool has_frontend =
            target->kind->has_frontend && compiler_has_own_frontend(compiler, target);
        if (target->as_cxx && !has_frontend)
            continue;
        json_array_append_new(
            versions, json_pack("{s:o, s:o, s:b}", "version", json_text(compiler->version), "path",
                                json_text(compiler->path), "frontend", has_frontend));
    }
    return versions;
}

static json_t *campaign_version(Arena *arena, Target target) {
    campaign_choose_compiler(arena, NULL, &target);
    Toolchain tools = {0};
    return toolchain_complete(arena, &target, target_language(&target), &tools, &(Error){""})
               ? json_text(toolchain_main(&tools, &target)->version)
               : json_null();
}

static json_t *list_targets(Arena *arena) {
    json_t *targets = json_array();
    TargetList wanted = campaign_default_targets(arena, false);
    LIST_EACH(each, &wanted) {
        Target target = *each;
        target_prefer_gpu(&target);
        Error err;
        Judge *judge = judge_open(&target, &(JudgeOptions){0}, &err);
        json_t *entry =
            json_pack("{s:s, s:b}", "target", target_name(arena, &target), "usable", judge != NULL);
        json_object_set_new(entry, "compiler",
                            json_text(judge ? judge_compiler_version(judge) : NULL));
        json_object_set_new(entry, "runner", json_text(judge ? judge_runner_name(judge) : NULL));
        json_object_set_new(entry, "device",
                            json_text(judge ? judge_runner_description(judge) : NULL));
        json_object_set_new(entry, "problem", json_text(judge ? NULL : err.message));
        json_object_set_new(entry, "versions", list_versions(&target));
        json_object_set_new(entry, "campaign_compiler", campaign_version(arena, target));
        json_array_append_new(targets, entry);
        judge_close(judge);
    }
    return targets;
}

static json_t *list_data(Arena *arena) {
    static const char *const names[] = {"corpus", "crashes"};
    json_t *folders = json_array();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Error err;
        const char *path = self_data_folder(arena, names[i], &err);
        json_array_append_new(folders, json_pack("{s:s, s:o, s:o}", "name", names[i], "path",
                                                 json_text(path), "problem",
                                                 json_text(path ? NULL : err.message)));
    }
    return folders;
}

enum { COLUMNS = 4, TARGET_WIDTH = 18 };

static void print_report(const json_t *report) {
    static const struct {
        const char *key, *title, *columns[COLUMNS];
        int first_width;
    } sections[] = {
        {"tools", "Tools", {"name", "version", "path", "problem"}, 9},
        {"data", "Data", {"name", "version", "path", "problem"}, 9},
        {"gpus", "GPUs", {"vendor", "arch", "name", "problem"}, 9},
        {"targets", "Targets", {"target", "compiler", "device", "problem"}, TARGET_WIDTH},
    };
    puts("lanesmith " LANESMITH_VERSION);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        printf("\n%s\n", sections[i].title);
        const json_t *rows = json_object_get(report, sections[i].key);
        for (size_t row = 0; row < json_array_size(rows); row++) {
            for (size_t column = 0; column < COLUMNS; column++) {
                const char *text = json_string_value(
                    json_object_get(json_array_get(rows, row), sections[i].columns[column]));
                int widths[COLUMNS] = {sections[i].first_width, 8, 0, 0};
                if (text)
                    printf(column + 1 == COLUMNS ? "  (%-*s)" : "  %-*s", widths[column], text);
            }
            putchar('\n');
        }
    }
}

static void print_versions(const json_t *report) {
    puts("\nInstalled versions");
    const json_t *target, *installed;
    JSON_EACH(target, json_object_get(report, "targets")) {
        const char *chosen = json_string_value(json_object_get(target, "campaign_compiler"));
        if (!chosen)
            continue;
        printf("  %-*s ", TARGET_WIDTH, json_string_value(json_object_get(target, "target")));
        JSON_EACH(installed, json_object_get(target, "versions")) {
            printf(" %s", json_string_value(json_object_get(installed, "version")));
        }
        printf("; a campaign takes %s\n", chosen);
    }
}

static ExitStatus doctor(Arena *arena, void *untyped, UNUSED const StringList *operands,
                         UNUSED Error *err) {
    const DoctorSettings *settings = untyped;
    json_t *report =
        json_pack("{s:i, s:s, s:o, s:o, s:o, s:o}", "format", RESULT_FORMAT, "version",
                  LANESMITH_VERSION, "tools", list_tools(arena), "data", list_data(arena), "gpus",
                  list_gpus(), "targets", list_targets(arena));
    if (settings->json) {
        json_print_line(json_incref(report), stdout);
    } else {
        print_report(report);
        print_versions(report);
    }
    json_decref(report);
    return STATUS_DONE;
}

const Command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "Show the tools, GPUs and usable targets, and how to get what is missing.",
    .example = "lanesmith doctor",
    .groups = {{options, 0}},
    .settings_size = sizeof(DoctorSettings),
    .run = doctor,
};
