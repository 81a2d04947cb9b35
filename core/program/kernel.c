#include "core/program/kernel.h"

#include "core/program/launch_flags.h"

Kernel kernel_copy(Arena *arena, const Kernel *kernel) {
    Kernel copy = {.module = module_copy(arena, kernel->module)};
    LIST_EACH(launch, &kernel->launches) {
        LIST_PUSH(arena, &copy.launches, launch_copy(arena, launch));
    }
    if (kernel->original.size)
        copy.original =
            (Bytes){arena_substring(arena, kernel->original.data, kernel->original.size),
                    kernel->original.size};
    return copy;
}

void kernel_print(const Kernel *kernel, uint32_t launch, const char *target,
                  const PrintOptions *options, Text *out) {
    kernel_print_in(kernel->module->language, kernel, launch, target, options, out);
}

void kernel_print_in(const Language *language, const Kernel *kernel, uint32_t launch,
                     const char *target, const PrintOptions *options, Text *out) {
    text_printf(out, "%s lanesmith: ", language->comment);
    if (target)
        text_printf(out, "-t %s ", target);
    launch_print(&kernel->launches.items[launch], out);
    text_append_char(out, '\n');
    language->print(kernel->module, options, out);
}

void kernel_leave_out(Arena *arena, Kernel *kernel, const char *what) {
    kernel->left_out =
        kernel->left_out ? arena_printf(arena, "%s; %s", kernel->left_out, what) : what;
}
