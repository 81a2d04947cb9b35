#include "runners/hardware/x86/pages.h"

#include <sys/mman.h>

enum { RESERVATION = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

uint8_t *pages_reserve(size_t size, Error *err) {
    void *start = mmap(NULL, size, PROT_NONE, RESERVATION, -1, 0);
    if (start != MAP_FAILED)
        return start;
    error_set_errno(err, "cannot reserve %zu bytes for x86 kernels", size);
    return NULL;
}

bool pages_open(uint8_t *start, size_t size, Error *err) {
    return mprotect(start, size, PROT_READ | PROT_WRITE) == 0 ||
           FAIL_ERRNO(err, "cannot allocate %zu bytes for an x86 kernel", size);
}

void pages_discard(uint8_t *start, size_t size) {
    if (size)
        (void)mmap(start, size, PROT_NONE, RESERVATION | MAP_FIXED, -1, 0);
}
