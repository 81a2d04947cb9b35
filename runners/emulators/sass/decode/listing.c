#include "runners/emulators/sass/decode/listing.h"

#include <assert.h>

#include "runners/emulators/sass/decode/scan.h"

enum { LONGEST_GAP = 1024 * SASS_INSTRUCTION_BYTES };

static const char section_directive[] = "\t.section\t";

SassListing sass_listing_read(Arena *arena, Bytes text) {
    assert(text.data[text.size] == '\0');
    SassListing listing = {0};
    const char *end = text.data + text.size;
    const char *start = strstr(text.data, section_directive);
    while (start) {
        const char *after = start + strlen(section_directive);
        const char *next = strstr(after, section_directive);
        Bytes body = {after, (size_t)((next ? next : end) - after)};
        Bytes header = scan_until(&body, '\n');
        if (scan_literal(&header, ".text.")) {
            Bytes name = scan_until(&header, ',');
            map_put(arena, &listing.by_name, name.data, name.size, listing.sections.count);
            LIST_PUSH(arena, &listing.sections,
                      (SassSection){arena_substring(arena, name.data, name.size), body});
        }
        start = next;
    }
    return listing;
}

static Bytes instruction_text(Bytes line) {
    scan_spaces(&line);
    Bytes text = scan_until(&line, ';');
    while (text.size > 0 && text.data[text.size - 1] == ' ')
        text.size--;
    return text;
}

SassLines sass_section_lines(Arena *arena, const SassSection *section) {
    SassLines lines = {0};
    for (Bytes rest = section->text; rest.size > 0;) {
        Bytes line = scan_until(&rest, '\n');
        uint32_t offset = lines.instructions.count * SASS_INSTRUCTION_BYTES;
        uint64_t printed;
        scan_spaces(&line);
        if (scan_literal(&line, "/*")) {
            if (!scan_digits(&line, 16, &printed) || !scan_literal(&line, "*/") ||
                printed % SASS_INSTRUCTION_BYTES || printed - offset > LONGEST_GAP)
                break;
            for (; offset < printed; offset += SASS_INSTRUCTION_BYTES)
                LIST_PUSH(arena, &lines.instructions, bytes_of_string(""));
            LIST_PUSH(arena, &lines.instructions, instruction_text(line));
        } else if (line.size > 1 && line.data[line.size - 1] == ':') {
            map_put(arena, &lines.labels, line.data, line.size - 1, offset);
        }
    }
    return lines;
}
