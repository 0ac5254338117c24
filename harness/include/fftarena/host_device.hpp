#pragma once

#include <fftarena/runtime/host_device.hpp>
