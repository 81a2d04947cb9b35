/* pages.h: address space whose pages are inaccessible until they are put to use. */
#ifndef LANESMITH_RUNNERS_HARDWARE_X86_PAGES_H
#define LANESMITH_RUNNERS_HARDWARE_X86_PAGES_H
#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

enum { PAGE_BYTES = 4096 };

/* Lasts until the process ends. */
uint8_t *pages_reserve(size_t size, Error *err);
bool pages_open(uint8_t *start, size_t size, Error *err);
/* Frees their contents, and makes them inaccessible again. */
void pages_discard(uint8_t *start, size_t size);

#endif
