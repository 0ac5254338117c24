#pragma once

#include <fftarena/kernel.hpp>
#include <fftarena/runtime/reduce.hpp>
