/* Stands in for ROCm 6 and later, whose properties have a second layout and a symbol for it.
 * The installed headers are older, so this cannot confirm the offset, only that it is used. */
#include "tests/runners/standin/hip_standin.c" /* NOLINT(bugprone-suspicious-include): a variant */

enum { NEW_PROPERTIES_BYTES = 1472, NEW_ARCH_NAME_OFFSET = 1160 };

/* NOLINTBEGIN(readability-identifier-naming): the name is AMD's */
hipError_t hipGetDevicePropertiesR0600(char *properties, int index);

hipError_t hipGetDevicePropertiesR0600(char *properties, int index) {
    snprintf(properties, NEW_ARCH_NAME_OFFSET, "new " FAKE_GPU_NAME);
    snprintf(properties + NEW_ARCH_NAME_OFFSET, NEW_PROPERTIES_BYTES - NEW_ARCH_NAME_OFFSET, "%s",
             fake_arch(index));
    return hipSuccess;
}
/* NOLINTEND(readability-identifier-naming) */
