#include "campaign/triage/known_bugs.h"

#include "campaign/store/finding.h"
#include "campaign/store/known_entry.h"
#include "campaign/store/status.h"
#include "campaign/triage/kernel_folder.h"
#include "core/base/file.h"
#include "core/kernel_file/load.h"

static bool add_file(Arena *arena, const char *path, KnownList *known, Error *err) {
    LaunchFlags flags;
    LIST_PUSH(arena, known, (KnownKernel){known_entry_of_form(arena, path), path});
    return kernel_file_load_flags(arena, path, &flags, err);
}

/* A kernel that was never reduced gives no pattern, so only causes and their forms count. */
static bool add_finding(Arena *arena, const char *folder, KnownList *known, Error *err) {
    const char *forms = path_join(arena, folder, FORMS_FOLDER);
    StoredFinding finding;
    StringList names = {0};
    if (!finding_read(arena, folder, &finding, err) ||
        (folder_exists(forms) && !folder_list(arena, forms, &names, err)))
        return false;
    if (finding.cause)
        LIST_PUSH(arena, known, (KnownKernel){folder, finding.kernel_path});
    LIST_EACH(name, &names) {
        LIST_PUSH(arena, known, (KnownKernel){folder, path_join(arena, forms, *name)});
    }
    return true;
}

bool known_bugs_list(Arena *arena, const StringList *folders, KnownList *known, Error *err) {
    StringList paths = {0};
    LIST_EACH(folder, folders) {
        if (is_finding_folder(arena, *folder))
            LIST_PUSH(arena, &paths, *folder);
        else if (!kernel_folder_list_plain(arena, *folder, &paths, err))
            return false;
    }
    LIST_EACH(path, &paths) {
        if (!(folder_exists(*path) ? add_finding : add_file)(arena, *path, known, err))
            return false;
    }
    return true;
}

bool new_causes_count(const char *campaign_folder, NewCauses *causes, Error *err) {
    CampaignStatus status;
    *causes = (NewCauses){0};
    bool ok = campaign_read_status(campaign_folder, &status, err);
    LIST_EACH(finding, &status.stats.findings) {
        if (finding->known)
            continue;
        if (finding->is_pending || finding->suspect_gpu ||
            finding->evidence == EVIDENCE_UNCONFIRMED)
            causes->undecided++;
        else
            causes->certain++;
    }
    stats_free(&status.stats);
    return ok;
}
