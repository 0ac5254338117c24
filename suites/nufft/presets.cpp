#include "suites/nufft/presets.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>

namespace fftarena::nufft {
namespace {

using Entries = std::vector<PresetEntry>;

constexpr std::array all_distributions{"uniform", "clustered", "radial", "spiral"};

Entries quick() {
  Entries entries;
  for (const char* text :
       {"type=1,modes=4096,points=2e4", "type=1,modes=64x64,points=2e4",
        "type=2,modes=64x64,points=2e4", "type=3,modes=32x32,points=1e4",
        "type=1,modes=64x64,points=2e4,dist=radial", "type=1,modes=16x16x16,points=1e4",
        "type=2,modes=16x16x16,points=1e4"}) {
    // On small cases, FINUFFT can be several times as fast if its OpenMP threads do not spin.
    entries.push_back({text, {}, "*,finufft[wait=passive]"});
  }
  return entries;
}

Entries ci() {
  Entries entries;
  // Every type in every dimension, while the other keys cycle through their values.
  int turn = 0;
  for (const char* type : {"1", "2", "3", "spread", "interp"}) {
    const bool has_order = type[0] == '1' || type[0] == '2';
    for (const char* modes : {"1000", "45x38", "21x20x24"}) {
      entries.push_back(
          {fmt::format("type={},modes={},points=3000,dist={},sign={},batch={}{}", type, modes,
                       all_distributions.at(turn % 4), turn % 2 == 0 ? 1 : -1,
                       turn % 5 == 1 ? 3 : 1, has_order && turn % 2 == 0 ? ",order=fft" : "")});
      ++turn;
    }
    if (type[0] == '3') {
      // In 3D and f32, cuFINUFFT's own choice of oversampling makes it wrong.
      entries.back().variants = "!cufinufft-*";
    }
  }
  for (const char* tolerance : {"1e-2", "1e-4", "1e-6", "1e-11", "1e-14"}) {
    entries.push_back({fmt::format("type=1,modes=16x16x16,points=500,tol={}", tolerance)});
    entries.push_back({fmt::format("type=2,modes=40x33,points=500,tol={}", tolerance)});
  }
  entries.push_back({"type=1,modes=1,points=3"});
  entries.push_back({"type=2,modes=1x5x2,points=100"});
  // cuFINUFFT would start a kernel with no blocks, which is an error.
  entries.push_back({"type=1,modes=8x8,points=0", {}, "!cufinufft-*"});
  entries.push_back({"type=2,modes=8x8,points=0", {}, "!cufinufft-*"});
  entries.push_back({"type=1,modes=1m,points=1", {Precision::f32}});
  // Sums of equal terms, on which the peers and the textbook methods lose digits.
  for (const char* modes : {"64", "12x10"}) {
    entries.push_back({fmt::format("type=1,modes={},points=2e4,tol=1e-6,dist=coincident", modes),
                       {Precision::f32},
                       "cpu,tiled"});
  }
  // Enough work for threads to share.
  entries.push_back({"type=1,modes=96x80,points=14e4", {Precision::f32}, "", 3});
  entries.push_back({"type=2,modes=24x20x28,points=2e4", {Precision::f64}, "", 5});
  entries.push_back({"type=1,modes=3000,points=2e4", {Precision::f64}, "", 1});
  return entries;
}

/// The textbook methods, on a million points.
void add_methods(Entries& entries, std::span<const char* const> distributions) {
  for (const char* distribution : distributions) {
    // Many atomics on a few cells take seconds, and lose digits in f32.
    const bool clustered = distribution == all_distributions[1];
    for (const char* modes : {"256x256", "1024x1024", "32x32x32", "128x128x128"}) {
      entries.push_back({fmt::format("type=1,modes={},points=1e6,dist={}", modes, distribution),
                         {Precision::f32},
                         std::string(clustered ? "!nupts-driven*,!cufinufft-m1," : "") +
                             "!cpu,!finufft,!ducc0,!torchkbnufft*"});
    }
  }
}

/// MRI and astronomy: fewer points, many coils, or a loose tolerance.
void add_applications(Entries& entries) {
  for (const std::string shape : {"modes=320x320,points=2e5,dist=radial,batch=32,tol=1e-4",
                                  "modes=256x256,points=6e4,dist=spiral,tol=1e-4",
                                  "modes=160x160x160,points=2e6,dist=radial,batch=8,tol=1e-3",
                                  "modes=4096x4096,points=1e6,tol=1e-5"}) {
    for (const int type : {1, 2}) {
      std::string variants = "tiled";
      for (int method = 1; method <= (type == 1 ? 3 : 2); ++method) {
        variants += fmt::format(",cufinufft-m{0}[sigma=2],cufinufft-m{0}[sigma=1.25]", method);
      }
      variants += ",cufinufft-m1[sigma=2,sort=off]";
      if (type == 2) {
        variants += ",cufinufft-m1[sigma=1.25,sort=off]";
      }
      if (shape.find("dist=") != std::string::npos) {
        variants += ",cpu,ducc0,finufft[wait=passive]";
      }
      entries.push_back({fmt::format("type={},{}", type, shape), {Precision::f32}, variants});
    }
  }
}

/// Those of cuFINUFFT's methods and settings that can be its best on ten million points, with or
/// without `setpts`.
std::string contending_methods(int type, std::string_view modes, bool is_uniform) {
  const auto rank = std::ranges::count(modes, 'x') + 1;
  if (type == 2) {
    // Only there does its FFT take long enough for a smaller grid to pay.
    const bool has_large_fft = modes == "256x256x256";
    // Unsorted points can win where the cells that they read fit L2.
    const bool reads_little = rank < 3 || !is_uniform;
    return std::string("cufinufft-m1,cufinufft-m2") +
           (has_large_fft ? ",cufinufft-m1[sigma=1.25],cufinufft-m2[sigma=1.25]" : "") +
           (reads_little ? ",cufinufft-m1[sort=off]" : "");
  }
  // The atomics of methods 1 and 2 make them 2 to 10 times as slow as method 3 in 3D.
  if (rank == 3) {
    return "cufinufft-m3,cufinufft-m3[sigma=1.25]";
  }
  return std::string("cufinufft-m2,cufinufft-m3") + (is_uniform ? ",cufinufft-m1" : "") +
         (is_uniform && rank == 1 ? ",cufinufft-m1[sort=off]" : "");
}

Entries headline() {
  Entries entries;
  add_applications(entries);
  for (const std::string_view distribution : {"uniform", "clustered"}) {
    for (const char* modes : {"1m", "1024x1024", "128x128x128", "256x256x256"}) {
      for (const int type : {1, 2}) {
        entries.push_back(
            {fmt::format("type={},modes={},points=1e7,dist={}", type, modes, distribution),
             {},
             "tiled," + contending_methods(type, modes, distribution == "uniform")});
      }
    }
  }
  add_methods(entries, std::span(all_distributions).first(2));
  const std::string on_host = "cpu,ducc0,finufft[wait=passive]";
  for (const char* modes : {"256k", "512x512", "64x64x64"}) {
    const auto of_type = [&](int type) {
      return fmt::format("type={},modes={},points=1e6", type, modes);
    };
    entries.push_back({of_type(1), {}, on_host});
    entries.push_back({of_type(2), {}, on_host});
    entries.push_back({of_type(3),
                       {Precision::f32},
                       on_host + ",tiled,cufinufft-m1,cufinufft-m2,cufinufft-m3,"
                                 "cufinufft-m2[sigma=2],cufinufft-m3[sigma=2]"});
  }
  return entries;
}

Entries full() {
  Entries entries = ci();
  for (const Entries& more : {quick(), headline()}) {
    entries.insert(entries.end(), more.begin(), more.end());
  }
  add_methods(entries, std::span(all_distributions).last(2));
  // Time against achieved error.
  for (const char* modes : {"512x512", "64x64x64"}) {
    for (const int type : {1, 2}) {
      for (int digits = 2; digits <= 14; ++digits) {
        entries.push_back(
            {fmt::format("type={},modes={},points=1e6,tol=1e-{}", type, modes, digits),
             {digits <= 6 ? Precision::f32 : Precision::f64}});
      }
    }
  }
  return entries;
}

}  // namespace

Entries preset_entries(const std::string& name) {
  Entries entries = Presets{quick, ci, headline, full}.named(name);
  for (PresetEntry& entry : entries) {
    // cufinufft-m4 is known to be wrong with wide kernels.
    if (entry.variants.empty()) {
      entry.variants = "!cufinufft-m4";
    }
  }
  return entries;
}

}  // namespace fftarena::nufft
