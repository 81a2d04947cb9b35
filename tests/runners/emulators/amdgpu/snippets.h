/* snippets.h: a snippet is a few instructions, with the registers before and after them.
 * A data file has one on each line:
 *     INPUTS => INSTRUCTIONS => EXPECTED [=> ASSUMPTION => EXPECTED WITH THAT ONE SWITCHED]
 * Inputs are REGISTER=VALUE, and instructions are parted by semicolons. What is expected is
 * REGISTER[@THREAD]=VALUE for each register of interest, or "fault", "hang" or "unsupported"
 * followed by a part of the detail. Two wavefronts run, with 4,096 bytes of LDS and 64 of scratch.
 * v60 is the thread's index, v62 four times that, and s[92:93] the address of 1,024 bytes that
 * start with the words 0x83828180, 0x07060504, 0x0b0a0908 and 0x0f0e0d0c. */
#ifndef LANESMITH_TESTS_RUNNERS_EMULATORS_AMDGPU_SNIPPETS_H
#define LANESMITH_TESTS_RUNNERS_EMULATORS_AMDGPU_SNIPPETS_H
#include "core/base/list.h"
#include "core/base/text.h"

enum { SNIPPET_LANES = 64, SNIPPET_REGISTERS = 48, SNIPPET_LANE_BYTES = 256 };

/* v0 to v47 of one wavefront, as they lie in global memory. */
typedef struct VectorFile {
    struct {
        uint32_t v[SNIPPET_REGISTERS];
        uint8_t spare[SNIPPET_LANE_BYTES - SNIPPET_REGISTERS * sizeof(uint32_t)];
    } lanes[SNIPPET_LANES];
} VectorFile;

typedef struct Snippet {
    const char *place; /* for messages */
    const char *inputs, *instructions, *expected;
    const char *assumption, *expected_otherwise; /* NULL for none */
    /* If these are set, one wavefront runs, and every lane's registers are given and compared.
     * s[92:93] then points to a copy of `before`, and v63 is the lane's offset in it. */
    const VectorFile *before, *after;
} Snippet;

typedef LIST(Snippet) SnippetList;

SnippetList snippets_read(const char *path);
/* Fails the test if any snippet gives something else than it expects, or fails uses.h's check. */
void snippets_run(const char *processor, const SnippetList *snippets);
/* Whether a snippet's own instructions have reached the row with this name. Those that set
 * its inputs and store its outputs do not count. */
bool snippets_have_executed(const char *row);

#endif
