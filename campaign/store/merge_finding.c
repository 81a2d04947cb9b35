#include "campaign/store/merge_finding.h"

#include <inttypes.h>
#include <string.h>

#include <xxhash.h>

#include "campaign/store/finding.h"
#include "campaign/store/manifest.h"
#include "core/base/file.h"

/* The kernel as generated and as reduced, and the source that the smaller was printed as.
 * A NULL extension is that of the kernel's language. */
static const struct {
    const char *stem, *extension;
} kernel_files[] = {{"kernel"},         {"reduced"},        {"kernel", ".cu"},
                    {"reduced", ".cu"}, {"kernel", ".hip"}, {"reduced", ".hip"}};

typedef struct FindingCopy {
    const char *folder;
    StoredFinding stored;
    const char *extension;
    Bytes kernels[COUNT_OF(kernel_files)]; /* empty if it has no such file */
} FindingCopy;

static const char *extension_of(const FindingCopy *copy, size_t i) {
    return kernel_files[i].extension ? kernel_files[i].extension : copy->extension;
}

static const char *kernel_path(Arena *arena, const char *folder, const FindingCopy *copy,
                               size_t i) {
    return arena_printf(arena, "%s/%s%s", folder, kernel_files[i].stem, extension_of(copy, i));
}

static bool read_copy(Arena *arena, FindingCopy *copy) {
    Error ignored;
    if (!finding_read(arena, copy->folder, &copy->stored, &ignored))
        return false;
    copy->extension = strchrnul(path_name(copy->stored.kernel_path), '.');
    for (size_t i = 0; i < COUNT_OF(kernel_files); i++)
        if (!file_read(arena, kernel_path(arena, copy->folder, copy, i), CAMPAIGN_MAX_FILE_BYTES,
                       &copy->kernels[i], &ignored))
            copy->kernels[i] = bytes_of_string("");
    return true;
}

static bool is_better(Arena *arena, const FindingCopy *a, const FindingCopy *b) {
    FindingSummary own = finding_summary(arena, "", &a->stored);
    FindingSummary other = finding_summary(arena, "", &b->stored);
    int order = finding_compare_copies(&own, &other);
    for (size_t i = 0; !order && i < COUNT_OF(kernel_files); i++)
        order = strcmp(a->kernels[i].data, b->kernels[i].data);
    return order < 0;
}

static bool keep_as_samples(Arena *arena, const FindingCopy *worse, const FindingCopy *better,
                            const char *folder, Error *err) {
    const char *samples = path_join(arena, folder, SAMPLES_FOLDER);
    for (size_t i = 0; i < COUNT_OF(kernel_files); i++) {
        Bytes text = worse->kernels[i];
        const char *path =
            arena_printf(arena, "%s/%s-%016" PRIx64 "%s", samples, kernel_files[i].stem,
                         (uint64_t)XXH3_64bits(text.data, text.size), extension_of(worse, i));
        if (text.size && !string_equal(text.data, better->kernels[i].data) &&
            !(folder_create(samples, err) && file_replace(path, text, err)))
            return false;
    }
    return true;
}

static bool overwrite_with(Arena *arena, const FindingCopy *copy, const char *folder, Error *err) {
    for (size_t i = 0; i < COUNT_OF(kernel_files); i++)
        if (copy->kernels[i].size &&
            !file_replace(kernel_path(arena, folder, copy, i), copy->kernels[i], err))
            return false;
    Bytes description;
    return file_read(arena, path_join(arena, copy->folder, FINDING_FILE), CAMPAIGN_MAX_FILE_BYTES,
                     &description, err) &&
           file_replace(path_join(arena, folder, FINDING_FILE), description, err);
}

static bool is_same_finding(const FindingCopy *a, const FindingCopy *b) {
    return a->stored.cause || b->stored.cause ||
           string_equal(a->kernels[0].data, b->kernels[0].data);
}

/* Sets `folder` to the finding's in the campaign. If that exists, it gets the better copy. */
static bool find_place(Arena *arena, const FindingCopy *from, const char *campaign,
                       const char **folder, Error *err) {
    const char *first = finding_folder(arena, campaign, from->stored.id);
    for (uint32_t number = 1;; number++) {
        FindingCopy to = {number > 1 ? arena_printf(arena, "%s-%u", first, number) : first};
        *folder = to.folder;
        if (!read_copy(arena, &to))
            return !folder_exists(to.folder) || overwrite_with(arena, from, to.folder, err);
        if (!is_same_finding(from, &to))
            continue;
        if (!is_better(arena, from, &to))
            return keep_as_samples(arena, from, &to, to.folder, err);
        return keep_as_samples(arena, &to, from, to.folder, err) &&
               overwrite_with(arena, from, to.folder, err);
    }
}

/* A running campaign may triage and remove the finding meanwhile. */
const char *merge_finding(Arena *arena, const char *from_campaign, const char *into_campaign,
                          const char *id, Error *err) {
    Arena scratch = {0};
    FindingCopy from = {finding_folder(&scratch, from_campaign, id)};
    const char *to = finding_folder(&scratch, into_campaign, id);
    bool ok =
        (!read_copy(&scratch, &from) || find_place(&scratch, &from, into_campaign, &to, err)) &&
        folder_copy_missing(from.folder, to, into_campaign, err);
    const char *new_id =
        ok || !file_exists(from.folder) ? arena_string(arena, path_name(to)) : NULL;
    arena_free(&scratch);
    return new_id;
}
