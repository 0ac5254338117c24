#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <fftarena/runtime/compatibility.hpp>

namespace fftarena::cuda {

TEST_CASE("a driver serves its own major version of CUDA and older ones") {
  using Catch::Matchers::ContainsSubstring;
  CHECK(!driver_mismatch(12090, 12000));
  CHECK(!driver_mismatch(12090, 13000));
  CHECK(!driver_mismatch(13020, 13000));
  CHECK(driver_mismatch(13000, 0) == "no NVIDIA driver is installed");
  CHECK_THAT(driver_mismatch(13000, 12040).value_or(""),
             ContainsSubstring("for CUDA 13.0, and the driver runs CUDA 12.4") &&
                 ContainsSubstring("580") && ContainsSubstring("a build for CUDA 12"));
  CHECK_THAT(driver_mismatch(12090, 11040).value_or(""),
             ContainsSubstring("525") && !ContainsSubstring("a build for"));
}

TEST_CASE("a card with no code is told the cause and the cure") {
  using Catch::Matchers::ContainsSubstring;
  CHECK_THAT(device_mismatch(12090, 12040, 52, ""),
             ContainsSubstring("5.2") && !ContainsSubstring("CUDAARCHS"));
  CHECK_THAT(device_mismatch(13000, 13000, 70, ""),
             ContainsSubstring("CUDA 13 has dropped") && ContainsSubstring("CUDAARCHS=70"));
  CHECK_THAT(device_mismatch(12090, 12020, 80, "PTX"),
             ContainsSubstring("8.0 with a driver for CUDA 12.2. It has PTX") &&
                 ContainsSubstring("CUDAARCHS=80"));
  CHECK_THAT(device_mismatch(13000, 13000, 120, "code"), ContainsSubstring("12.0. It has code"));
}

}  // namespace fftarena::cuda
