/* listing.h: a listing is the text that `nvdisasm -c` prints. This cuts it into code sections, and
 * those into labels and instructions. Any text is accepted, and other lines are skipped.
 * Results borrow the text, which must be followed by a NUL. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_LISTING_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_LISTING_H
#include "core/base/list.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/program/library.h"

enum { SASS_INSTRUCTION_BYTES = 16 };

/* Section .text.NAME: a kernel with its private subroutines, or one function. */
typedef struct SassSection {
    const char *name;
    Bytes text;
} SassSection;

typedef struct SassListing {
    LIST(SassSection) sections;
    Map by_name;
} SassListing;

typedef struct SassLines {
    LIST(Bytes) instructions; /* in address order, without the address and the semicolon */
    Map labels;               /* to offsets in the section */
} SassLines;

SassListing sass_listing_read(Arena *arena, Bytes text);
/* nvdisasm silently leaves out an encoding that it does not know, so a short gap in the addresses
 * gives instructions without text. Any other address that is out of turn ends the section. */
SassLines sass_section_lines(Arena *arena, const SassSection *section);

/* The emulator chooses code addresses: the high word gives the section, and the low the offset. */
static inline uint64_t sass_code_address(uint32_t section, uint32_t offset) {
    return ((uint64_t)section + 1) << 32 | offset;
}
static inline uint32_t sass_code_section(uint64_t address) {
    return (uint32_t)(address >> 32) - 1;
}
/* Stands for the functions that the driver would supply. The offset is a LibraryFunction. */
#define SASS_EXTERNAL_SECTION UINT32_C(0x7fffffff)
static inline uint64_t sass_external_address(const char *name) {
    return sass_code_address(SASS_EXTERNAL_SECTION, library_function_named(name));
}

#endif
