#pragma once

// For .cu files: what a variant's kernels are written and launched with.

#include <fftarena/cuda.hpp>
#include <fftarena/runtime/launch.hpp>
