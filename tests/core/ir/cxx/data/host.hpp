// What printed HIP needs in order to run on the host, one thread after another.
#define __global__
#define __device__
#define __constant__
#define __launch_bounds__(threads)
#define memcpy __builtin_memcpy

typedef unsigned long long Word;
static struct { unsigned x, y, z; } threadIdx;

template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }
static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __popcll(Word x) { return __builtin_popcountll(x); }
static int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
static int __clzll(Word x) { return x ? __builtin_clzll(x) : 64; }
static int __ffs(unsigned x) { return __builtin_ffs(x); }
static int __ffsll(Word x) { return __builtin_ffsll(x); }
static unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
static Word __brevll(Word x) { return __builtin_bitreverse64(x); }
static int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
static unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
static float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
static long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
static double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

template <class... Params> struct Call {
  Call(Params... arguments, void (*own)(Params...)) { own(arguments...); }
};

// Braces evaluate the arguments in order.
template <class... Params> void launch(void (*kernel)(Params...), unsigned threads, const Word *words) {
  for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++) {
    const Word *next = words;
    Call<Params...>{(Params)*next++..., kernel};
  }
}
