#pragma once

#include <fftarena/runtime/errors.hpp>
