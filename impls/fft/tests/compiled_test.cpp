// The mixed-radix kernel under NVRTC, which needs no GPU.

#include <cstdlib>
#include <filesystem>
#include <random>

#include <catch2/catch_test_macros.hpp>

#include "impls/fft/kernels/mixed/loader.hpp"
#include "impls/fft/tests/mixed_cases.hpp"

namespace {

using namespace fftarena;
using namespace fftarena::kernels::fft::mixed;
namespace fs = std::filesystem;

struct EmptyCache {
  EmptyCache() {
    std::string name = fs::temp_directory_path() / "fftarena-cache-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    folder = name;
    setenv("FFTARENA_KERNEL_CACHE", name.c_str(), 1);
  }
  ~EmptyCache() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  [[nodiscard]] std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  fs::path folder;
};

LaunchCode first_launch(const std::string& flags, const std::vector<Size>& lengths, Size batch,
                        Precision precision = Precision::f32) {
  const auto transform = contiguous(flags, lengths, batch, precision);
  return {find_routes(transform, h100, 1).at(0).launches.at(0), transform.sign, true};
}

}  // namespace

TEST_CASE_METHOD(EmptyCache, "NVRTC compiles each form of the mixed-radix kernel") {
  for (const LaunchCode& code :
       {first_launch("orf", {320, 320}, 1024), first_launch("orb", {210, 330}, 512, Precision::f64),
        first_launch("orf", {91875}, 512), first_launch("orb", {91875}, 512),
        first_launch("ocf", {1}, 1), first_launch("ocf", {256, 256}, 1024),
        first_launch("ocb", {128, 128}, 1024, Precision::f64)}) {
    CHECK(compile_kernel(code, 90).substr(1, 3) == "ELF");
  }
  CHECK(compile_kernel(first_launch("ocb", {6}, 9), 75).substr(1, 3) == "ELF");
  CHECK(compile_kernel(first_launch("orb", {320, 320}, 1024), 75).substr(1, 3) == "ELF");
  CHECK_THROWS_AS(compile_kernel(first_launch("ocb", {6}, 9), 11), Unsupported);
}

TEST_CASE_METHOD(EmptyCache, "a compiled kernel is kept on disk, and made again if it is damaged") {
  const LaunchCode code = first_launch("ocf", {6}, 9);
  const std::string compiled = compile_kernel(code, 90);
  REQUIRE(files().size() == 1);
  const fs::path file = files()[0];
  const auto long_ago = fs::last_write_time(file) - std::chrono::hours(1);
  fs::last_write_time(file, long_ago);
  CHECK(compile_kernel(code, 90) == compiled);
  CHECK(fs::last_write_time(file) == long_ago);

  const auto bytes = fs::file_size(file);
  for (const auto damaged : {bytes - 1, bytes + 1, std::uintmax_t{0}}) {
    fs::resize_file(file, damaged);
    CHECK(compile_kernel(code, 90) == compiled);
    CHECK(fs::file_size(file) == bytes);
  }
  CHECK(compile_kernel(code, 80) != compiled);
  CHECK(files().size() == 2);

  setenv("FFTARENA_KERNEL_CACHE", (file / "not a folder").c_str(), 1);
  CHECK(compile_kernel(code, 90) == compiled);
}

TEST_CASE("the source of a route does not depend on its number of slabs") {
  const auto transform = contiguous("orf", {320, 320}, 1024, Precision::f32);
  Launch launch = find_routes(transform, h100, 1).at(0).launches.at(0);
  const LaunchCode whole(launch, -1, false);
  for (Pass& pass : launch.passes) {
    pass.slabs.back().length = 777;
  }
  const LaunchCode shorter(launch, -1, false);
  CHECK(shorter.slab_count < whole.slab_count);
  CHECK(shorter.source() == whole.source());
}

TEST_CASE("the planner's shortcuts do not hide its best route") {
  for (const auto& lengths :
       std::vector<std::vector<Size>>{{48000}, {1080, 1920}, {200, 200, 200}}) {
    for (const char* flags : {"ocf", "orf", "orb"}) {
      const auto transform = contiguous(flags, lengths, 16, Precision::f32);
      CHECK(find_routes(transform, h100, 1).at(0).cost ==
            find_routes(transform, h100, 1000).at(0).cost);
    }
  }
}

TEST_CASE("any shape with small factors has a route that fits an H100") {
  std::mt19937 random(22);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Size> lengths(1 + random() % 3, 1);
    Size points = 1;
    for (const Size limit = Size{64} << random() % 21; points < limit;) {
      const Size prime = std::array{2, 2, 2, 3, 3, 5, 7, 11, 13}[random() % 9];
      lengths[random() % lengths.size()] *= prime;
      points *= prime;
    }
    std::erase(lengths, 1);
    const std::string flags = std::array{"ocf", "orf", "orb"}[trial % 3];
    const auto transform = contiguous(flags, lengths, divide_up(Size{1} << 25, points),
                                      trial % 2 == 0 ? Precision::f32 : Precision::f64);
    CAPTURE(flags, lengths, trial);
    const std::vector<Route> routes = find_routes(transform, h100, 1);
    REQUIRE(!routes.empty());
    for (const Launch& launch : routes[0].launches) {
      const LaunchCode code(launch, transform.sign, false);
      CHECK((code.shared_bytes + kibibyte) * code.block.per_sm <= h100.shared_bytes_per_sm);
    }
  }
}
