/* loader.h: links llc's position-independent object into this process, one at a time.
 * Calls go to compiler-rt, then to libm, libatomic and libgcc: no one of them is enough.
 * A symbol that none has gets an address that faults, so only its callers are lost. */
#ifndef LANESMITH_RUNNERS_HARDWARE_X86_LOADER_H
#define LANESMITH_RUNNERS_HARDWARE_X86_LOADER_H
#include "core/base/error.h"
#include "core/base/text.h"

/* Opens every file that loading will need. */
bool loader_start(Error *err);
bool loader_load(Bytes object, Error *err);
void loader_unload(void);
/* Links the object, on the first call. */
bool loader_find(const char *name, uintptr_t *address, Error *err);
/* After loader_find: where a variable lies, or NULL if the object has none of that name and size.
 */
uint8_t *loader_find_variable(const char *name, size_t size);
/* After loader_find: gives the writable globals their initial values again. */
void loader_reset_globals(void);

#define OUTSIDE_IMAGE UINT32_MAX
/* The offset of an address in the object's code section, or OUTSIDE_IMAGE. */
uint32_t loader_code_offset(uintptr_t address);
/* The symbol that was given this address for want of a definition, or NULL. */
const char *loader_missing_symbol(uintptr_t address);

#endif
