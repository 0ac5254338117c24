#pragma once

#include <fftarena/runtime/cufft.hpp>
#include <fftarena/sizes.hpp>
