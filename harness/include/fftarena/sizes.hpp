#pragma once

#include <string_view>

#include <fftarena/runtime/sizes.hpp>

namespace fftarena {

/// The one reader of sizes: 64; 16k, 256M or 2GiB, for powers of 1024; 2^10 or 2**10; 1e3 or 2.5e6.
/// Throws UsageError.
Size parse_size(std::string_view text);

}  // namespace fftarena
