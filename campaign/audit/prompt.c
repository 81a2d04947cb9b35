#include "campaign/audit/prompt.h"

#include "campaign/audit/answer.h"
#include "campaign/report/quote.h"
#include "core/ptx/ptx.h"

enum { MOST_QUOTED_BYTES = 8000 };

#define EXAMPLE_LAUNCH "lanesmith: --block 1 --arg u32[1]=0x80000001 --arg u32[1]\n"

const char *prompt_example(Arena *arena, const Target *target) {
    static const struct {
        const char *convention, *pointer;
    } dialects[] = {[ARCH_NVIDIA] = {"ptx_kernel ", "ptr addrspace(1)"},
                    [ARCH_AMD] = {"amdgpu_kernel ", "ptr addrspace(1)"},
                    [ARCH_X86] = {"", "ptr"}};
    if (target_language(target) == &ptx_language)
        return "// " EXAMPLE_LAUNCH ".version 8.0\n"
               ".target sm_80\n"
               ".address_size 64\n"
               ".visible .entry kernel(.param .u64 in, .param .u64 out)\n"
               "{\n"
               "    .reg .b32 %x, %y;\n"
               "    .reg .b64 %in, %out;\n"
               "    ld.param.u64 %in, [in];\n"
               "    ld.param.u64 %out, [out];\n"
               "    ld.u32 %x, [%in];\n"
               "    mul.lo.u32 %y, %x, 3;\n"
               "    st.u32 [%out], %y;\n"
               "    ret;\n"
               "}\n";
    const char *pointer = dialects[target->arch.family].pointer;
    return arena_printf(arena,
                        "; " EXAMPLE_LAUNCH "define %svoid @kernel(%s %%in, %s %%out) {\n"
                        "  %%x = load i32, %s %%in, align 4\n"
                        "  %%y = mul i32 %%x, 3\n"
                        "  store i32 %%y, %s %%out, align 4\n"
                        "  ret void\n"
                        "}\n",
                        dialects[target->arch.family].convention, pointer, pointer, pointer,
                        pointer);
}

static const char *mark_of(const Target *target) {
    return target_language(target) == &ptx_language ? "ptx" : "llvm";
}

static void write_task(Arena *arena, const Target *target, Text *out) {
    text_printf(
        out,
        "Look in that code for a mistake that makes the compiler give wrong code or crash: a "
        "missing "
        "condition, a wrong width or sign, a forgotten flag, an edge value.\n\n"
        "For each one that you believe in, up to %d, say why in a sentence, and write a small, "
        "complete %s kernel that reaches it, in a code block of its own. If you see none, say so "
        "and "
        "write no kernel.\n\n"
        "Each kernel will be compiled for %s at -O%u%s%s, run, and compared with an interpreter. "
        "It "
        "must be free of undefined behaviour, return nothing, load its inputs from memory so that "
        "they are not folded, store its results, and call nothing but intrinsics and its own "
        "functions. Its first line gives one --arg for each parameter: u32=7 is a number, u32[4] a "
        "buffer of zeros, and u32[2]=1,0xff a buffer with values. The types are u8 to u64, i8 to "
        "i64, f16, bf16, f32 and f64. This shows the form:\n\n",
        ANSWER_MOST_KERNELS, target_language(target)->name, target->arch.name, target->level,
        target->gisel ? " with GlobalISel" : "", target->noopt ? " without opt" : "");
    quote_block(out, mark_of(target), prompt_example(arena, target));
}

static void write_feedback(Arena *arena, const Target *target, const CallList *earlier, Text *out) {
    LIST_EACH(call, earlier) {
        LIST_EACH(proposal, &(*call)->proposals) {
            if (!proposal_needs_retry(proposal))
                continue;
            text_append(out, "Earlier you proposed this kernel:\n\n");
            quote_block(out, mark_of(target),
                        arena_printf(arena, "%.*s", MOST_QUOTED_BYTES, proposal->kernel));
            text_printf(out, "It was %s:\n\n", proposal_status_names[proposal->status]);
            quote_block(out, "text", proposal->reason);
        }
    }
    if (earlier->count)
        text_append(out, "If you still see a mistake, write a better kernel for it. If not, say so "
                         "and write no kernel.\n");
}

Bytes prompt_write(Arena *arena, const Target *target, const char *advice, const Chunk *chunk,
                   const CallList *earlier) {
    Text out = {0};
    text_printf(&out, "This is %s, from the source of a compiler:\n\n",
                quote_span(arena, chunk->place));
    quote_block(&out, "text", chunk->text);
    write_task(arena, target, &out);
    if (advice)
        text_printf(&out, "%s\n\n", advice);
    write_feedback(arena, target, earlier, &out);
    return text_finish(&out, arena);
}
