#pragma once
__device__ inline int top(int word) { return word >> (32 - BITS); }
