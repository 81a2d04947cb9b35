#include "cli/triage_lines.h"

#include <stdio.h>

#include "campaign/store/finding.h"
#include "cli/columns.h"
#include "cli/results.h"
#include "core/program/cxx_name.h"
#include "oracle/judge/result_json.h"

enum { COLUMNS = 4 };

static const char *keep(Arena *arena, const char *text) {
    return text ? arena_string(arena, text) : NULL;
}

void triage_line_add_result(Arena *arena, TriageLine *line, const InputKernel *input,
                            const UserKernel *kernel, const char *id) {
    const Judgement *judgement = &kernel->judgement;
    LIST_PUSH(arena, &line->results,
              (TriageResult){keep(arena, input_name(arena, input)), keep(arena, input->module_name),
                             input->line, target_portable_name(arena, judge_target(kernel->judge)),
                             keep(arena, judge_compiler_version(kernel->judge)),
                             keep(arena, kernel->symbol), keep(arena, judgement->detail),
                             judgement->verdict, judgement->evidence, id});
}

/* Where a result's kernel has ended up. Zeroed, it is in no finding. */
typedef struct Filing {
    const char *finding, *known;
    bool is_pending;
} Filing;

static Filing filing_of(Arena *arena, const TriageShard *shard, const TriageResult *result) {
    const char *id = result->id ? triage_shard_finding(shard, result->id) : NULL;
    StoredFinding stored;
    if (!id || !finding_read(arena, finding_folder(arena, shard->options.folder, id), &stored,
                             &(Error){""}))
        return (Filing){id};
    return (Filing){id, stored.known, stored.is_pending};
}

static json_t *result_json(Arena *arena, const TriageShard *shard, const TriageResult *result) {
    Filing filing = filing_of(arena, shard, result);
    return json_pack(
        "{s:s, s:o, s:o, s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "verdict",
        verdict_name(result->verdict), "finding", json_text(filing.finding), "known",
        json_text(filing.known), "pending", filing.is_pending, "target", json_text(result->target),
        "compiler", json_text(result->compiler), "symbol", json_text(result->symbol), "evidence",
        json_text(evidence_name(result->evidence)), "detail", json_text(result->detail), "module",
        json_text(result->module), "line", result->line ? json_integer(result->line) : json_null());
}

static const TriageResult *worst_result(const TriageLine *line) {
    const TriageResult *worst = line->results.items;
    LIST_EACH(result, &line->results) {
        if (verdict_rank(result->verdict, result->evidence) >
            verdict_rank(worst->verdict, worst->evidence))
            worst = result;
    }
    return worst;
}

static json_t *line_json(Arena *arena, const TriageShard *shard, const TriageLine *line) {
    json_t *object = json_pack("{s:i, s:o, s:n, s:n, s:n}", "format", RESULT_FORMAT, "file",
                               json_text(line->path), "verdict", "finding", "known");
    json_t *results = json_array();
    LIST_EACH(result, &line->results) {
        json_array_append_new(results, result_json(arena, shard, result));
    }
    if (line->results.count) {
        TriageResult worst = *worst_result(line);
        if (line->problem && worst.verdict == VERDICT_AGREE)
            worst.verdict = VERDICT_PARTIAL;
        json_object_update_new(object, result_json(arena, shard, &worst));
    }
    json_object_set_new(object, "problem", json_text(line->problem));
    json_object_set_new(object, "results", results);
    return object;
}

static const char *describe_filing(Arena *arena, const TriageShard *shard,
                                   const TriageResult *result) {
    Filing filing = filing_of(arena, shard, result);
    if (!result->id)
        return result->verdict != VERDICT_AGREE && result->detail ? result->detail : "-";
    if (!filing.finding)
        return "dismissed: it did not fail again";
    if (filing.known)
        return arena_printf(arena, "%s, known as %s", filing.finding, filing.known);
    return arena_printf(arena, "%s, %s", filing.finding,
                        filing.is_pending ? "pending triage" : "new");
}

static void add_row(Arena *arena, const char *const row[COLUMNS], StringList *cells) {
    for (size_t i = 0; i < COLUMNS; i++)
        LIST_PUSH(arena, cells, on_one_line(arena, row[i]));
}

static void add_rows(Arena *arena, const TriageShard *shard, const TriageLine *line,
                     StringList *cells) {
    if (line->problem)
        add_row(arena, (const char *[]){line->path, "-", "not judged", "-"}, cells);
    LIST_EACH(result, &line->results) {
        const char *row[] = {
            result->symbol
                ? arena_printf(arena, "%s: %s", result->name, cxx_name(arena, result->symbol))
                : result->name,
            result->target,
            arena_printf(arena, "%s%s",
                         result->evidence == EVIDENCE_UNCONFIRMED ? "unconfirmed " : "",
                         verdict_name(result->verdict)),
            describe_filing(arena, shard, result)};
        add_row(arena, row, cells);
    }
}

void triage_lines_print(const TriageLineList *lines, const TriageShard *shard, bool json) {
    Arena scratch = {0};
    StringList cells = {0};
    add_row(&scratch, (const char *[]){"file", "target", "verdict", "finding"}, &cells);
    LIST_EACH(line, lines) {
        if (json)
            json_print_line(line_json(&scratch, shard, line), stdout);
        else
            add_rows(&scratch, shard, line, &cells);
    }
    if (cells.count > COLUMNS) {
        columns_print(&cells, COLUMNS);
        putchar('\n');
    }
    arena_free(&scratch);
}
