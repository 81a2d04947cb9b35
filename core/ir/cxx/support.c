/* The includes and helper functions that printed code may use. Each comes only if it is named. */
#include <string.h>

#include "core/ir/cxx/printer.h"

typedef struct Helper {
    const char *name, *definition;
} Helper;

#define DEVICE "static __device__ "
#define TEMPLATE(parameters) "template <" parameters "> " DEVICE
#define WIDE "unsigned __int128"
#define HALVES " x) {\n  unsigned long long high = x >> 64, low = x;\n  return "

/* One may use only those before it. */
static const Helper helpers[] = {
    {"memcpy_cast", TEMPLATE("class To, class From") "To memcpy_cast(From from) {\n"
                                                     "  To to;\n"
                                                     "  memcpy(&to, &from, sizeof to);\n"
                                                     "  return to;\n}"},
    {"union_cast", TEMPLATE("class To, class From") "To union_cast(From from) {\n"
                                                    "  union { From from; To to; } both = {from};\n"
                                                    "  return both.to;\n}"},
    {"popc128", DEVICE "int popc128(" WIDE HALVES "__popcll(high) + __popcll(low);\n}"},
    {"clz128", DEVICE "int clz128(" WIDE HALVES "high ? __clzll(high) : 64 + __clzll(low);\n}"},
    {"ffs128", DEVICE "int ffs128(" WIDE HALVES "low ? __ffsll(low) : 64 + __ffsll(high);\n}"},
    {"brev128",
     DEVICE WIDE " brev128(" WIDE HALVES "(" WIDE ")__brevll(low) << 64 | __brevll(high);\n}"},
    {"bswap64", DEVICE "unsigned long long bswap64(unsigned long long x) {\n"
                       "  unsigned long long swapped = 0;\n"
                       "  for (int i = 0; i < 8; i++)\n"
                       "    swapped = swapped << 8 | (unsigned char)(x >> 8 * i);\n"
                       "  return swapped;\n}"},
    {"bswap128",
     DEVICE WIDE " bswap128(" WIDE HALVES "(" WIDE ")bswap64(low) << 64 | bswap64(high);\n}"},
    {"product_overflows",
     DEVICE "bool product_overflows(__int128 a, __int128 b, " WIDE " greatest) {\n"
            "  " WIDE " x = a, y = b;\n"
            "  x = a < 0 ? -x : x;\n"
            "  y = b < 0 ? -y : y;\n"
            "  return y && x > (greatest + ((a < 0) != (b < 0))) / y;\n}"},
    {"minimum",
     TEMPLATE(
         "class T") "T minimum(T a, T b) {\n"
                    "  return a != a || a < b || (a == b && __float_as_int(a) < 0) ? a : b;\n}"},
    {"maximum",
     TEMPLATE(
         "class T") "T maximum(T a, T b) {\n"
                    "  return a != a || a > b || (a == b && __float_as_int(b) < 0) ? a : b;\n}"},
    {"minimumnum",
     TEMPLATE(
         "class T") "T minimumnum(T a, T b) {\n"
                    "  return b != b || a < b || (a == b && __float_as_int(a) < 0) ? a : b;\n}"},
    {"maximumnum",
     TEMPLATE(
         "class T") "T maximumnum(T a, T b) {\n"
                    "  return b != b || a > b || (a == b && __float_as_int(b) < 0) ? a : b;\n}"},
    {"compare_swap",
     TEMPLATE(
         "class T, int success, int failure, int scope") "T compare_swap(T *at, T old, T value) {\n"
                                                         "  "
                                                         "__hip_atomic_compare_exchange_strong(at, "
                                                         "&old, value, success, failure, scope);\n"
                                                         "  return old;\n}"},
};

/* A line that comes first if the code has one of the words, or always if it names none. */
static const struct {
    ArchFamily family;
    const char *line, *words[4];
} directives[] = {
    {ARCH_NVIDIA, "#include <cuda_fp16.h>", {"_half", "2half"}},
    {ARCH_NVIDIA, "#include <cuda_bf16.h>", {"bfloat16"}},
    {ARCH_NVIDIA, "#include <cuda_fp8.h>", {"__nv_cvt_"}},
    /* It holds for the headers' arithmetic too. */
    {ARCH_AMD, "#pragma clang fp contract(off)", {"float", "double", "_Float16", "__bf16"}},
    {ARCH_AMD, "#include <hip/hip_runtime.h>"},
    {ARCH_AMD, "#include <hip/hip_fp16.h>", {"__half"}},
    {ARCH_AMD, "#include <hip/hip_bfloat16.h>", {"hip_bfloat16"}},
};

static void print_directives(const Arch *arch, const char *types, const char *code, Text *out) {
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        const char *const *words = directives[i].words;
        bool is_needed = !*words;
        for (size_t j = 0; j < COUNT_OF(directives[i].words) && words[j]; j++)
            is_needed = is_needed || strstr(types, words[j]) || strstr(code, words[j]);
        if (is_needed && directives[i].family == arch->family)
            text_printf(out, "%s\n", directives[i].line);
    }
}

void cxx_print_support(const Arch *arch, const char *types, const char *code, Text *out) {
    bool is_used[COUNT_OF(helpers)] = {0};
    for (size_t i = COUNT_OF(helpers); i-- > 0;) {
        is_used[i] = cxx_mentions(code, helpers[i].name);
        for (size_t user = i + 1; user < COUNT_OF(helpers); user++)
            is_used[i] |= is_used[user] && cxx_mentions(helpers[user].definition, helpers[i].name);
    }
    print_directives(arch, types, code, out);
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        if (is_used[i])
            text_printf(out, "%s\n", helpers[i].definition);
}
