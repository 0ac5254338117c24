#pragma once

#include <fftarena/runtime/interface.hpp>
