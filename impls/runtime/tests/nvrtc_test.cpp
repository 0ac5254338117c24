#include <nvrtc.h>

#include <array>
#include <string>

#include <catch2/catch_test_macros.hpp>

TEST_CASE("NVRTC compiles a kernel through the functions that load it at run time") {
  nvrtcProgram program = nullptr;
  REQUIRE(nvrtcCreateProgram(&program, "__global__ void twice(float* x) { *x *= 2; }", "twice.cu",
                             0, nullptr, nullptr) == NVRTC_SUCCESS);
  const std::array options{"--gpu-architecture=sm_90"};
  const nvrtcResult status = nvrtcCompileProgram(program, options.size(), options.data());
  REQUIRE(std::string(nvrtcGetErrorString(status)) == "NVRTC_SUCCESS");
  std::size_t bytes = 0;
  REQUIRE(nvrtcGetCUBINSize(program, &bytes) == NVRTC_SUCCESS);
  std::string code(bytes, '\0');
  CHECK(nvrtcGetCUBIN(program, code.data()) == NVRTC_SUCCESS);
  CHECK(code.substr(1, 3) == "ELF");
  CHECK(nvrtcDestroyProgram(&program) == NVRTC_SUCCESS);
}
