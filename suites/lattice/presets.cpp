#include "suites/lattice/presets.hpp"

#include <fmt/format.h>

namespace fftarena::lattice {
namespace {

using Entries = std::vector<PresetEntry>;

constexpr const char* three_solves = "!cg-per-harmonic";

Entries quick() {
  return {{"grid=16", {Precision::f32}},
          {"grid=32", {Precision::f32}, three_solves},
          {"grid=24x32x40,kind=twist,cell=gyroid,order=1", {Precision::f64}, three_solves}};
}

Entries ci() {
  Entries entries;
  for (const char* kind : {"normal", "bend", "round", "twist"}) {
    for (const char* period : {"uniform", "varying"}) {
      entries.push_back({fmt::format("grid=13x16x22,kind={},period={}", kind, period)});
    }
  }
  for (const char* text :
       {"grid=4,upsample=8,cell=gyroid,order=1", "grid=33x40x57,upsample=1,kind=twist,order=3",
        "grid=9x18x7,upsample=3,order=4,axis=x,range=1:0", "grid=12x6x15,upsample=5,order=5,axis=y",
        "grid=10x11x12,upsample=4,cell=schwarz-p,spacing=2x1x0.5,iso=0.3,range=2:12",
        "grid=5x6x70,upsample=7,cell=schwarz-d,kind=round,q=1,period=9"}) {
    entries.push_back({text, {}, three_solves});
  }
  entries.push_back({"grid=9x12x10,order=1,iso=0.6,band=0.25", {Precision::f32}, three_solves});
  entries.push_back({"grid=20x17x26,kind=twist,order=1", {Precision::f32}, three_solves, 3});
  entries.push_back({"grid=11x23x19,order=1", {Precision::f64}, three_solves, 5});
  entries.push_back({"grid=10x9x8,kind=round", {Precision::f32}, three_solves, 1});
  return entries;
}

Entries headline() {
  Entries entries;
  for (const int side : {64, 128, 256}) {
    for (const std::string kind : {"bend", "twist"}) {
      // One execution of the textbook method takes seconds.
      const bool has_all = side == 64 || (side == 128 && kind == "bend");
      entries.push_back({fmt::format("grid={},kind={}", side, kind),
                         {Precision::f32},
                         has_all ? "" : three_solves});
    }
  }
  entries.push_back({"grid=128,kind=twist", {Precision::f64}, three_solves});
  entries.push_back({"grid=64,kind=twist,order=5", {Precision::f32}, "direct,cpu"});
  return entries;
}

Entries full() {
  Entries entries = ci();
  for (const Entries& more : {quick(), headline()}) {
    entries.insert(entries.end(), more.begin(), more.end());
  }
  for (int order = 1; order <= 5; ++order) {
    for (const int upsample : {1, 3, 4}) {
      entries.push_back({fmt::format("grid=64,kind=twist,order={},upsample={}", order, upsample),
                         {},
                         three_solves});
    }
  }
  return entries;
}

}  // namespace

Entries preset_entries(const std::string& name) {
  return Presets{quick, ci, headline, full}.named(name);
}

}  // namespace fftarena::lattice
