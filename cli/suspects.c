#include "cli/suspects.h"

#include <string.h>

#include "oracle/judge/result_json.h"

void source_report_count(SourceReport *report, const Trial *trial, bool is_resumed) {
    report->mutants++;
    report->resumed += is_resumed;
    report->unbuilt += !trial->was_built && !trial->has_hung;
    report->hung += trial->has_hung;
    report->repairs += trial->repaired > 0;
    report->seconds += trial->build_seconds + trial->test_seconds;
}

static const char *place_of(Arena *arena, const Attempt *attempt) {
    return arena_printf(arena, "%s:%u", attempt->file->path, attempt->line);
}

static const char *mutant_of(Arena *arena, const Attempt *attempt) {
    return mutant_describe(arena, attempt->file->text, &attempt->mutant);
}

static void print_table(Arena *arena, const Suspect *suspects, uint32_t count) {
    int width = 0;
    for (uint32_t i = 0; i < count; i++)
        width = MAX_OF(width, (int)strlen(place_of(arena, &suspects[i].best)));
    printf("Rank   MUSE  Metallaxis  %-*s  Effect   Breaks  Mutant\n", width, "Line");
    for (uint32_t i = 0; i < count; i++) {
        const Attempt *best = &suspects[i].best;
        printf("%4u  %5.2f  %10.2f  %-*s  %-7s  %-6s  %s\n", i + 1,
               suspects[i].scores[FORMULA_MUSE], suspects[i].scores[FORMULA_METALLAXIS], width,
               place_of(arena, best), best->trial.repaired ? "repairs" : "changes",
               arena_printf(arena, "%u/%u", best->trial.broken, best->trial.sampled),
               mutant_of(arena, best));
    }
}

void source_report_print(Arena *arena, const SourceReport *report, uint32_t top) {
    if (report->suspects.count)
        print_table(arena, report->suspects.items, MIN_OF(top, report->suspects.count));
    else
        puts("No mutant of a line changed a failing test. Check that --build rebuilds what the "
             "tests run.");
    printf("\n%u mutants: %u repaired a failing test, %u did not build, %u hung. %s\n",
           report->mutants, report->repairs, report->unbuilt, report->hung,
           report->is_complete ? "None is left." : "More are left; a rerun carries on.");
}

static json_t *suspect_json(Arena *arena, const Suspect *suspect, Formula formula) {
    const Attempt *best = &suspect->best;
    const Mutant *mutant = &best->mutant;
    return json_pack(
        "{s:o, s:i, s:f, s:o, s:f, s:f, s:i, s:i, s:i, s:i, s:{s:I, s:I, s:o}}", "file",
        json_text(best->file->path), "line", (int)best->line, "score", suspect->scores[formula],
        "mutant", json_text(mutant_of(arena, best)), "muse", suspect->scores[FORMULA_MUSE],
        "metallaxis", suspect->scores[FORMULA_METALLAXIS], "mutants", (int)suspect->mutants,
        "repaired", (int)best->trial.repaired, "broken", (int)best->trial.broken, "sampled",
        (int)best->trial.sampled, "edit", "start", (json_int_t)mutant->start, "end",
        (json_int_t)mutant->end, "text", json_text(mutant->text));
}

void source_report_print_json(Arena *arena, const SourceReport *report) {
    json_t *lines = json_array();
    LIST_EACH(suspect, &report->suspects) {
        json_array_append_new(lines, suspect_json(arena, suspect, report->formula));
    }
    json_print_line(
        json_pack("{s:i, s:s, s:{s:i, s:i}, s:{s:i, s:i, s:i, s:i, s:i}, s:f, s:b, s:o}", "format",
                  RESULT_FORMAT, "rank", formula_names[report->formula], "tests", "failing",
                  (int)report->tests.failing, "passing", (int)report->tests.passing, "mutants",
                  "tried", (int)report->mutants, "resumed", (int)report->resumed, "unbuilt",
                  (int)report->unbuilt, "hung", (int)report->hung, "repairs", (int)report->repairs,
                  "cpu_seconds", report->seconds, "complete", report->is_complete, "lines", lines),
        stdout);
}
