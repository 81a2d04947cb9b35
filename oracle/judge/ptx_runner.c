#include "oracle/judge/ptx_runner.h"

#include <string.h>

#include <stdlib.h>

#include "core/ptx/ptx.h"
#include "oracle/reference/reference.h"

typedef struct PtxSession {
    Arena arena;
    const char *compiler; /* the name of the one that writes the PTX */
    Bytes text;
    Module *module; /* NULL if the reader refused the text */
    Error refusal;
} PtxSession;

/* Their bits stay unknown, but what is shown is then a NaN, as NVIDIA's chips write it. */
static void write_nans(Buffer *buffer) {
    LIST_EACH(nan, &buffer->nans) {
        unsigned size = nan_element_size(nan->format);
        uint64_t bits = low_mask(8 * size - 1);
        memcpy(buffer->bytes + nan->offset, &bits, size);
    }
}

void outcome_as_compiled(Outcome *outcome) {
    for (uint32_t i = 0; outcome->status == RUN_OK && i < outcome->buffer_count; i++)
        write_nans(&outcome->buffers[i]);
    /* PTX that branches on an unspecified value may still be right on every GPU. */
    if (outcome->status == RUN_UNSPECIFIED)
        outcome->status = RUN_UNSUPPORTED;
    else if (outcome->status == RUN_UNDEFINED)
        outcome->status = RUN_FAULT;
    else if (outcome->status == RUN_OUT_OF_STEPS)
        *outcome = (Outcome){RUN_HANG, "the compiled code does not end"};
}

static RunnerSession *open_session(const RunnerConfig *config, UNUSED Error *err) {
    PtxSession *session = heap_resize(NULL, sizeof *session);
    *session = (PtxSession){.compiler = config->compiler_name};
    return (RunnerSession *)session;
}

/* LLVM declares an intrinsic that it does not know as a function, under a name that is not PTX. */
static void blame_unknown_intrinsic(PtxSession *session) {
    for (const char *line = session->text.data; (line = strstr(line, "\n.extern .func")); line++) {
        const char *name = memmem(line, 1 + strcspn(line + 1, "\n"), " llvm.", strlen(" llvm."));
        if (name) {
            error_set(&session->refusal, "this %s does not know @%.*s", session->compiler,
                      (int)strcspn(name + 1, "(\n"), name + 1);
            return;
        }
    }
}

static bool load(RunnerSession *handle, Bytes image, UNUSED Error *err) {
    PtxSession *session = (PtxSession *)handle;
    arena_free(&session->arena);
    session->text = (Bytes){arena_substring(&session->arena, image.data, image.size), image.size};
    Source source = {arena_printf(&session->arena, "%s's PTX", session->compiler), session->text,
                     NULL};
    session->module = ptx_language.read(&session->arena, &source, &session->refusal);
    if (!session->module)
        blame_unknown_intrinsic(session);
    return true;
}

static bool run(RunnerSession *handle, Arena *arena, const RunRequest *request, Outcome *outcome,
                UNUSED Error *err) {
    const PtxSession *session = (const PtxSession *)handle;
    Launch launch = *request->launch;
    launch.kernel = request->kernel;
    ReferenceOptions options = {.max_steps = request->max_steps,
                                .log_accesses = request->watch != NULL,
                                .tolerate_races = true,
                                .is_concrete = true,
                                .wraps_abs = true,
                                .variables = &request->variables,
                                .junk = request->junk + 1};
    Error refusal;
    if (!session->module ||
        !ptx_reference_run(arena, session->module, &launch, &options, outcome, &refusal))
        *outcome = (Outcome){
            RUN_UNSUPPORTED,
            arena_string(arena, session->module ? refusal.message : session->refusal.message)};
    outcome_as_compiled(outcome);
    if (session->module && outcome->status != RUN_OK)
        outcome->detail =
            arena_printf(arena, "in %s's PTX, %s", session->compiler, outcome->detail);
    return true;
}

static const char *describe(UNUSED const RunnerSession *session) {
    return "the PTX interpreter";
}

static bool listing(RunnerSession *handle, UNUSED const char *kernel, Text *out,
                    UNUSED Error *err) {
    text_append(out, ((const PtxSession *)handle)->text.data);
    return true;
}

static void close_session(RunnerSession *handle) {
    arena_free(&((PtxSession *)handle)->arena);
    free(handle);
}

const Runner ptx_runner = {
    .name = "ptx",
    .open = open_session,
    .load = load,
    .run = run,
    .describe = describe,
    .listing = listing,
    .close = close_session,
};
