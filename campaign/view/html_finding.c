#include "campaign/view/html_finding.h"

#include <inttypes.h>
#include <string.h>

#include "campaign/store/finding.h"
#include "campaign/view/html_text.h"
#include "campaign/view/wording.h"
#include "core/base/file.h"

enum { MOST_VALUES = 6, MAX_KERNEL_BYTES = 1 << 20 };

static void enclose(Text *out, const char *opening, const char *text, const char *closing) {
    if (!text)
        return;
    text_append(out, opening);
    html_text(out, text);
    text_append(out, closing);
}

static void tag(Text *out, bool stands_out, const char *text) {
    enclose(out, stands_out ? "<span class=\"tag urgent\">" : "<span class=\"tag\">", text,
            "</span> ");
}

static void version_tag(Arena *arena, const FindingSummary *finding, Text *out) {
    const char *fix = finding_fixed_in(finding);
    BugStatus status = versions_status(&finding->versions);
    if (fix)
        tag(out, false, arena_printf(arena, "fixed in %s", fix));
    else if (status == BUG_STATUS_FIXED)
        tag(out, true, "its entry is open");
    else
        tag(out, true, versions_headline(arena, &finding->versions));
}

/* What shows while the finding is folded. */
static void heading(Arena *arena, const FindingSummary *finding, Text *out) {
    enclose(out, "<summary><b>", finding_heading(arena, finding), "</b>\n");
    enclose(out, "<span class=\"entry\">Known as ", finding_known_as(arena, finding), "</span>\n");
    enclose(out, "<span class=\"entry\">Resembles ", finding_resembles(arena, finding),
            "</span>\n");
    text_append(out, "<span class=\"tags\">");
    version_tag(arena, finding, out);
    tag(out, finding->reach.kind <= REACH_IR, reach_describe(arena, finding->reach));
    tag(out, false, evidence_label(finding->verdict, finding->evidence));
    text_printf(out, "<span class=\"faint\">%s on ", verdict_name(finding->verdict));
    html_text(out, finding->target);
    text_printf(out, ", %" PRIu64 " hit%s, %" PRIu64 " instructions</span></span></summary>\n",
                finding->hits, finding->hits == 1 ? "" : "s", finding->instructions);
}

static void facts(Arena *arena, const FindingSummary *finding, Text *out) {
    enclose(out, "<p>", finding_detail(arena, finding), "\n");
    enclose(out, "<p>First wrong instruction: <code>", finding->instruction, "</code>\n");
    enclose(out, "<p>Culprit: ", finding->culprit, "\n");
    enclose(out, "<p>Versions: ", finding_versions(arena, finding), "\n");
    enclose(out, "<p>Unconfirmed: ", finding->caveat, "\n");
    enclose(out, "<p>Disputed: ", finding->disputed, "\n");
    enclose(out, "<p>It fails only on ", finding->suspect_gpu, "\n");
}

static void hit_files(const StringList *files, Text *out) {
    LIST_EACH(file, files) {
        enclose(out, file == files->items ? "<p>From <code>" : ", <code>", *file, "</code>");
    }
    text_append(out, files->count ? "\n" : "");
}

/* The members of finding.json that hold one kind of output. */
typedef struct OutputMembers {
    const char *label, *values, *unspecified;
} OutputMembers;

static const OutputMembers output_members[] = {
    {"argument ", "args", "unspecified"},
    {"", "variables", "unspecified_variables"},
};

static void value_cells(const json_t *right, const json_t *wrong, Text *out) {
    text_append(out, "<td><code>");
    html_text(out, json_string_value(right));
    text_append(out, "</code><td><code class=\"wrong\">");
    html_text(out, json_string_value(wrong));
    text_append(out, "</code>\n");
}

static void value_row(const char *label, const char *name, size_t index, const json_t *right,
                      const json_t *wrong, Text *out) {
    text_printf(out, "<tr><td>%s", label);
    html_text(out, name);
    text_printf(out, "[%zu]", index);
    value_cells(right, wrong, out);
}

static void range_rows(const json_t *contents, uint32_t *differing, Text *out) {
    const json_t *miss,
        *misses = json_object_get(json_object_get(contents, "result"), "out_of_range");
    JSON_EACH(miss, misses) {
        if (++*differing > MOST_VALUES)
            continue;
        text_append(out, "<tr><td>");
        html_text(out, json_string_value(json_object_get(miss, "place")));
        value_cells(json_object_get(miss, "range"), json_object_get(miss, "value"), out);
    }
}

/* An unspecified element may differ. Their indices are in order. */
static void value_rows(const json_t *contents, const OutputMembers *members, uint32_t *differing,
                       Text *out) {
    const json_t *reference = json_object_get(contents, "reference");
    const json_t *actual = json_object_get(json_object_get(contents, "result"), members->values);
    json_t *expected = json_object_get(reference, members->values), *elements;
    const char *name;
    json_object_foreach(expected, name, elements) {
        const json_t *right,
            *unspecified = json_object_get(json_object_get(reference, members->unspecified), name);
        size_t skipped = 0;
        JSON_EACH(right, elements) {
            const json_t *wrong = json_array_get(json_object_get(actual, name), right_at);
            const json_t *next = json_array_get(unspecified, skipped);
            if (next && json_integer_value(next) == (json_int_t)right_at)
                skipped++;
            else if (wrong && !json_equal(right, wrong) && ++*differing <= MOST_VALUES)
                value_row(members->label, name, right_at, right, wrong, out);
        }
    }
}

static void values_table(const json_t *contents, Text *out) {
    Text rows = {0};
    uint32_t differing = 0;
    for (size_t i = 0; i < COUNT_OF(output_members); i++)
        value_rows(contents, &output_members[i], &differing, &rows);
    range_rows(contents, &differing, &rows);
    if (differing > MOST_VALUES)
        text_printf(&rows, "<tr><td class=\"faint\">and %u more\n", differing - MOST_VALUES);
    if (differing)
        text_printf(out, "<table><tr><th>Element<th>Expected<th>Actual\n%s</table>\n",
                    text_string(&rows));
    text_free(&rows);
}

/* The file's text, or why it cannot be read. */
static const char *kernel_text(Arena *arena, const char *path) {
    Bytes text;
    Error err;
    return file_read(arena, path, MAX_KERNEL_BYTES, &text, &err) ? text.data
                                                                 : arena_string(arena, err.message);
}

static const char *form_heading(Arena *arena, const char *json_path) {
    json_t *form = json_read_file(json_path, &(Error){""});
    const char *title = json_member_text(arena, form, "title");
    const char *key = json_member_text(arena, form, "key");
    json_decref(form);
    if (title)
        return title;
    return key ? arena_printf(arena, "depends on %s", key) : path_name(json_path);
}

/* The finding's own kernel is among its forms, and is left out here. */
static void further_forms(Arena *arena, const char *own_folder, const char *kernel_path,
                          Text *out) {
    const char *forms = path_join(arena, own_folder, FORMS_FOLDER);
    const char *own = kernel_text(arena, kernel_path);
    const char *extension = strchrnul(path_name(kernel_path), '.');
    StringList names = {0};
    uint32_t count = 0;
    folder_list(arena, forms, &names, &(Error){""});
    LIST_EACH(name, &names) {
        if (!string_ends_with(*name, extension))
            continue;
        const char *path = path_join(arena, forms, *name), *text = kernel_text(arena, path);
        if (string_equal(text, own))
            continue;
        text_append(out, count++ ? "" : "<h3>Further forms</h3>\n");
        enclose(out, "<details class=\"form\"><summary>",
                form_heading(arena, path_with_extension(arena, path, ".json")), "");
        enclose(out, " <span class=\"faint\">" FORMS_FOLDER "/", *name, "</span></summary>\n");
        enclose(out, "<pre>", text, "</pre></details>\n");
    }
}

void html_finding(const FindingSummary *finding, const char *folder, Text *out) {
    Arena scratch = {0};
    const char *own_folder = finding_folder(&scratch, folder, finding->id);
    const char *kernel_path = path_join(&scratch, folder, finding->kernel);
    heading(&scratch, finding, out);
    facts(&scratch, finding, out);
    hit_files(&finding->files, out);
    json_t *contents = json_read_file(path_join(&scratch, own_folder, FINDING_FILE), &(Error){""});
    values_table(contents, out);
    json_decref(contents);

    Text command = {0};
    text_append_command(&command, (const char *const[]){"lanesmith", "check", own_folder, NULL});
    enclose(out, "<p>With version ", finding->compiler, ": ");
    enclose(out, "<code>", text_finish(&command, &scratch).data, "</code>\n");
    const char *source_path = finding_source_path(&scratch, kernel_path);
    enclose(out, "<pre>", kernel_text(&scratch, source_path ? source_path : kernel_path),
            "</pre>\n");
    further_forms(&scratch, own_folder, kernel_path, out);
    arena_free(&scratch);
}
