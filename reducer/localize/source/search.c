#include "reducer/localize/source/search.h"

/* A priority is in proportion to the chance that a trial shows something of the bug. */
static const double priority_of_repair = 16, /* a mutant made a failing test pass */
    priority_of_change = 8,                  /* it changed one, and broke no other */
    priority_of_failing_only = 8,            /* only the failing tests run the line */
    priority_of_region = 6,                  /* nothing is known */
    priority_of_unbuilt = 1,                 /* its region's mutant did not build */
    priority_of_shared = 0.6,                /* passing tests run it too */
    priority_of_unlikely = 0.1,              /* a failing test misses it, or it has no count */
    priority_of_idle = 0.05;                 /* its region's mutant changed nothing */

static const double for_suggested_file = 8, for_same_file = 2, for_nearby_line = 0.5,
                    for_smaller_region = 0.7, for_each_mutant = 0.75, for_each_idle_mutant = 0.35;

/* Below this, the differences between costs are noise. */
static const double least_seconds = 0.05;

enum { REGION_PARTS = 4, SMALLEST_REGION = 5, NEARBY_LINES = 6 };

typedef struct Line {
    bool is_candidate; /* it has lexemes, and coverage does not rule it out */
    bool needs_survey; /* it waits for a region's trial */
    bool is_failing_only;
    double priority; /* 0 while it waits, and when it is done */
    double evidence; /* the most that any of its mutants gave */
    Mutant probe;    /* its part in a region's mutant; may have no text */
    MutantList mutants;
    uint32_t tried;
} Line;

typedef struct BuildCost {
    double seconds;
    uint32_t builds; /* that worked */
} BuildCost;

typedef struct FileState {
    const SourceFile *source;
    Lexemes lexemes;
    Line *lines; /* by number; NULL until the file's turn first comes */
    BuildCost spent;
} FileState;

/* Lines `first` to `last` of a file, both included. */
typedef struct Region {
    FileState *file;
    uint32_t first, last;
    double priority;
    bool is_line; /* rather than a region to survey */
} Region;

struct Search {
    Arena *arena;
    TestCounts tests;
    bool has_passing_coverage;
    LIST(FileState) files;
    LIST(Region) regions;
    Region current;
    const FileState *previous;
    BuildCost spent;
    TestedMutantList mutants_tested;
};

/* Coverage counts only some of a statement's lines, so the rest take after the one before. */
static unsigned coverage_of(const FileState *file, uint32_t line) {
    const Lexemes *lexemes = &file->lexemes;
    while (!(file->source->coverage_flags[line] & COVERAGE_MEASURED)) {
        uint32_t before = lexemes->line_starts[line] - 1;
        if (!lexeme_is(lexemes, lexemes->list.items[before + 1].opener, "(") &&
            !lexeme_is(lexemes, before, "= + - | & && || ?"))
            break;
        line = lexemes->list.items[before].line;
    }
    return file->source->coverage_flags[line];
}

static Line initial_line(const Search *search, const FileState *file, uint32_t number) {
    if (!file->source->is_measured)
        return (Line){.is_candidate = true, .needs_survey = true};
    unsigned coverage_flags = coverage_of(file, number);
    if (!(coverage_flags & COVERAGE_MEASURED))
        return (Line){.is_candidate = true, .priority = priority_of_unlikely};
    if (!(coverage_flags & COVERAGE_FAILING))
        return (Line){0};
    if (coverage_flags & COVERAGE_MISSED)
        return (Line){.is_candidate = true, .priority = priority_of_unlikely};
    if (!search->has_passing_coverage)
        return (Line){.is_candidate = true, .needs_survey = true};
    if (coverage_flags & COVERAGE_PASSING)
        return (Line){.is_candidate = true, .priority = priority_of_shared};
    return (Line){
        .is_candidate = true, .is_failing_only = true, .priority = priority_of_failing_only};
}

static void prepare_lines(Search *search, FileState *file) {
    const Lexemes *lexemes = &file->lexemes;
    file->lexemes = lexemes_read(search->arena, file->source->path, file->source->text);
    file->lines = ARENA_ARRAY(search->arena, Line, lexemes->line_count + 1);
    for (uint32_t number = 1, taken = 0; number <= lexemes->line_count; number++) {
        Line *line = &file->lines[number];
        if (lexemes->line_starts[number] < lexemes->line_starts[number + 1])
            *line = initial_line(search, file, number);
        Mutant probe =
            line->needs_survey ? safe_mutant_of_line(search->arena, lexemes, number) : (Mutant){0};
        if (probe.text && probe.start >= taken) {
            line->probe = probe;
            taken = probe.end;
        }
    }
}

Search *search_start(Arena *arena, const SourceList *sources, TestCounts tests) {
    Search *search = ARENA_NEW(arena, Search);
    *search = (Search){arena, tests};
    LIST_EACH(source, sources) {
        LIST_PUSH(arena, &search->files, (FileState){source});
        for (uint32_t line = 1; source->coverage_flags && line <= source->line_count; line++)
            search->has_passing_coverage |= (source->coverage_flags[line] & COVERAGE_PASSING) != 0;
    }
    LIST_EACH(file, &search->files) {
        LIST_PUSH(arena, &search->regions,
                  (Region){file, 1, file->source->line_count, priority_of_region});
        if (file->source->is_measured)
            prepare_lines(search, file);
    }
    return search;
}

/* Of a build that works. Until the file has had several, it is taken for an average one. */
static double cost_of(const Search *search, const FileState *file) {
    enum { WEIGHT_OF_AVERAGE = 3 };
    double average = search->spent.seconds / (search->spent.builds + 1);
    return MAX_OF((file->spent.seconds + WEIGHT_OF_AVERAGE * average) /
                      (file->spent.builds + WEIGHT_OF_AVERAGE),
                  least_seconds);
}

static double priority_per_second(const Search *search, const Region *region) {
    const FileState *file = region->file;
    if (!file)
        return 0;
    return region->priority * (file->source->is_suggested ? for_suggested_file : 1) *
           (file == search->previous ? for_same_file : 1) / cost_of(search, file);
}

static Region best_line(FileState *file) {
    Region best = {file, .is_line = true};
    for (uint32_t line = 1; file->lines && line <= file->lexemes.line_count; line++)
        if (file->lines[line].priority > best.priority)
            best = (Region){file, line, line, file->lines[line].priority, true};
    return best;
}

/* Its file is NULL if nothing is left. */
static Region take_best(Search *search) {
    Region best = {0};
    uint32_t index = 0;
    for (uint32_t i = 0; i < search->regions.count; i++)
        if (priority_per_second(search, &search->regions.items[i]) >
            priority_per_second(search, &best))
            best = search->regions.items[index = i];
    LIST_EACH(file, &search->files) {
        Region line = best_line(file);
        if (priority_per_second(search, &line) > priority_per_second(search, &best))
            best = line;
    }
    if (best.file && !best.is_line)
        LIST_REMOVE(&search->regions, index);
    return best;
}

static MutantList probes_of(Arena *arena, const Region *region) {
    MutantList probes = {0};
    for (uint32_t line = region->first; line <= region->last; line++)
        if (region->file->lines[line].probe.text)
            LIST_PUSH(arena, &probes, region->file->lines[line].probe);
    return probes;
}

static void raise_priority(Line *line, double priority) {
    if (line->is_candidate && !line->tried)
        line->priority = MAX_OF(line->priority, priority);
}

static void release(const Region *region, double priority) {
    for (uint32_t line = region->first; line <= region->last; line++)
        if (region->file->lines[line].needs_survey)
            raise_priority(&region->file->lines[line], priority);
}

static MutantList next_of_region(Search *search, const Region *region) {
    if (!region->file->lines)
        prepare_lines(search, region->file);
    MutantList probes = probes_of(search->arena, region);
    if (probes.count >= SMALLEST_REGION)
        return probes;
    release(region, priority_of_unbuilt);
    return (MutantList){0};
}

static MutantList next_of_line(Search *search, FileState *file, uint32_t number) {
    Line *line = &file->lines[number];
    if (!line->tried)
        line->mutants = mutants_of_line(search->arena, &file->lexemes, number);
    if (line->tried < line->mutants.count)
        return (MutantList){&line->mutants.items[line->tried], 1, 1};
    line->is_candidate = false;
    line->priority = 0;
    return (MutantList){0};
}

bool search_next(Search *search, Mutation *mutation) {
    const Region *current = &search->current;
    for (*mutation = (Mutation){0}; !mutation->edits.count;) {
        search->current = take_best(search);
        if (!current->file)
            return false;
        mutation->file = current->file->source;
        mutation->edits = current->is_line ? next_of_line(search, current->file, current->first)
                                           : next_of_region(search, current);
        mutation->spares_passing =
            current->is_line && current->file->lines[current->first].is_failing_only;
    }
    return true;
}

static double evidence_of(const Search *search, const MutantTrial *trial) {
    return (trial->repaired ? priority_of_repair : priority_of_change) *
           pow(trial_ochiai(trial, search->tests), 3);
}

/* A region that breaks everything may still hide a part that only the failing tests use. */
static void split(Search *search, const Region *region, const MutantTrial *trial) {
    double evidence = trial->was_built ? evidence_of(search, trial) : priority_of_unbuilt;
    uint32_t left = probes_of(search->arena, region).count;
    uint32_t share = (left + REGION_PARTS - 1) / REGION_PARTS;
    if (share < SMALLEST_REGION) {
        release(region, evidence);
        return;
    }
    Region part = {region->file, region->first,
                   .priority = MAX_OF(evidence, region->priority * for_smaller_region)};
    for (uint32_t probes = 0, line = region->first; line <= region->last; line++) {
        bool has_probe = region->file->lines[line].probe.text != NULL;
        probes += has_probe;
        left -= has_probe;
        if (line == region->last || (probes == share && left >= SMALLEST_REGION)) {
            part.last = line;
            LIST_PUSH(search->arena, &search->regions, part);
            part.first = line + 1;
            probes = 0;
        }
    }
}

static void record_line_result(Search *search, FileState *file, uint32_t number,
                               const MutantTrial *trial) {
    Line *line = &file->lines[number];
    LIST_PUSH(search->arena, &search->mutants_tested,
              (TestedMutant){file->source, number, line->mutants.items[line->tried++], *trial});
    double evidence = evidence_of(search, trial);
    bool is_idle = trial->was_built && !trial->changed && line->evidence <= 0;
    if (evidence > line->evidence)
        line->priority = line->evidence = evidence;
    line->priority *= is_idle ? for_each_idle_mutant : for_each_mutant;
    /* A repair often only steers around the bug, from close by. */
    uint32_t last = MIN_OF(number + NEARBY_LINES, file->lexemes.line_count);
    for (uint32_t near = number - MIN_OF(number, NEARBY_LINES); trial->repaired && near <= last;
         near++)
        raise_priority(&file->lines[near], evidence * for_nearby_line);
}

/* A build after a change of file also undoes the last mutant, so it may only lower the cost. */
static void note_cost(Search *search, FileState *file, const MutantTrial *trial) {
    bool is_alone = !search->previous || search->previous == file;
    double seconds =
        is_alone ? trial->build_seconds : MIN_OF(trial->build_seconds, cost_of(search, file));
    file->spent = (BuildCost){file->spent.seconds + seconds, file->spent.builds + trial->was_built};
    search->spent =
        (BuildCost){search->spent.seconds + seconds, search->spent.builds + trial->was_built};
    search->previous = file;
}

void search_record(Search *search, const MutantTrial *trial) {
    const Region *region = &search->current;
    FileState *file = region->file;
    note_cost(search, file, trial);
    if (region->is_line)
        record_line_result(search, file, region->first, trial);
    else if (trial->was_built && !trial->changed)
        release(region, priority_of_idle);
    else
        split(search, region, trial);
}

const TestedMutantList *search_tested_mutants(const Search *search) {
    return &search->mutants_tested;
}
