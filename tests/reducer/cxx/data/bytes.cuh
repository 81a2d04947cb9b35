#pragma once
__device__ inline int byte_at(int word, int index) { return (signed char)(word >> (BITS * index)); }
