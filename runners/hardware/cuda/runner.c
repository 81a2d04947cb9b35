/* cuda_runner: runs a cubin on an NVIDIA GPU. */
#include "runners/hardware/executor/known_answer.h"
#include "runners/hardware/executor/session.h"
#include "runners/hardware/executor/tool_call.h"
#include "runners/hardware/gpus.h"

/* ptxas compiles PTX for an old target for any newer one. */
static const char known_answer_ptx[] =
    ".version 6.0\n"
    ".target sm_50\n"
    ".address_size 64\n"
    ".visible .entry " KNOWN_ANSWER_KERNEL "(.param .u64 in, .param .u64 out, .param .u32 factor)\n"
    "{\n"
    "    .reg .b32 %thread, %value, %factor;\n"
    "    .reg .b64 %in, %out;\n"
    "    ld.param.u64 %in, [in];\n"
    "    ld.param.u64 %out, [out];\n"
    "    ld.param.u32 %factor, [factor];\n"
    "    mov.u32 %thread, %tid.x;\n"
    "    mad.wide.u32 %in, %thread, 4, %in;\n"
    "    mad.wide.u32 %out, %thread, 4, %out;\n"
    "    ld.u32 %value, [%in];\n"
    "    mad.lo.u32 %value, %value, %factor, %thread;\n"
    "    st.u32 [%out], %value;\n"
    "    ret;\n"
    "}\n";

static bool build_known_answer(Arena *arena, const RunnerConfig *config, KnownAnswerBuild *built,
                               Error *err) {
    const char *const options[] = {"-O0", "-arch", config->arch.name, NULL};
    ToolCall ptxas = {"ptxas", config->tool_folder, options, "compile the known-answer kernel",
                      config->compiler};
    return tool_call_run(arena, &ptxas, bytes_of_string(known_answer_ptx), &built->image, err);
}

static RunnerSession *open_session(const RunnerConfig *config, Error *err) {
    return session_open(config, build_known_answer, err);
}

const Runner cuda_runner = {
    .name = "cuda",
    .find_gpus = gpus_find,
    .open = open_session,
    .load = session_load,
    EXECUTOR_RUNNER_FIELDS,
};
