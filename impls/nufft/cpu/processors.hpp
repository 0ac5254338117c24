#pragma once

// Before a function. The program stays portable, and still uses AVX2 and FMA where the processor
// has them.
#if defined(__x86_64__) && !defined(__clang__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif
