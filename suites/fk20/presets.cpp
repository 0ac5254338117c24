#include "suites/fk20/presets.hpp"

#include <fmt/format.h>

namespace fftarena::fk20 {
namespace {

using Entries = std::vector<PresetEntry>;

constexpr const char* on_device = "streams,graph,levels,fast";

Entries quick() {
  // On the host, a plan for blobs takes seconds.
  return {{"op=stage,length=32,rows=4"},
          {"op=proofs,coefficients=64,cell=8,rows=4"},
          {"op=blobs,count=1", {}, "fast"}};
}

Entries ci() {
  Entries entries;
  for (int length = 4; length <= 256; length *= 2) {
    entries.push_back({fmt::format("op=stage,length={},rows={},root={}", length,
                                   length <= 16 ? 37 : 5, length % 3 == 1 ? 5 : 7)});
  }
  for (const char* sizes : {"2,cell=1", "32,cell=1,root=5", "32,cell=16", "256,cell=8,root=5"}) {
    entries.push_back({fmt::format("op=proofs,rows=6,coefficients={}", sizes)});
  }
  entries.push_back({"op=blobs,count=5"});
  entries.push_back({"op=recover,count=5"});
  entries.push_back({"op=verify,count=3,columns=11"});
  entries.push_back({"op=stage,length=16,rows=11", {}, "", 3});
  entries.push_back({"op=proofs,coefficients=32,cell=4,rows=7", {}, "", 5});
  entries.push_back({"op=proofs,coefficients=16,cell=2,rows=5", {}, "", 1});
  return entries;
}

Entries headline() {
  constexpr const char* schedules =
      "streams,streams[events=timed],streams[connections=1],streams[connections=32],"
      "streams[connections=1,events=timed],streams[connections=32,events=timed],graph,levels,fast";
  const std::string ours = "fast,cpu,cpu[lanes=1]";
  // Its tables take 6 GiB, and a minute to build.
  const std::string best_ckzg = "ckzg[precompute=14]";
  return {{"op=blobs,count=1"},
          {"op=blobs,count=21", {}, "fast"},
          {"op=blobs,count=32", {}, ours + ",blst,ckzg," + best_ckzg},
          {"op=blobs,count=1024", {}, "fast,fast[arrays=host],fast[tables=96M]"},
          {"op=recover,count=21", {}, "fast"},
          {"op=recover,count=32", {}, ours + "," + best_ckzg},
          {"op=verify,count=72", {}, ours + ",ckzg"},
          {"op=proofs,coefficients=4096,cell=16,rows=512,root=5", {}, "fast"},
          {"op=stage,length=512,rows=1,root=5"},
          {"op=stage,length=512,rows=16,root=5"},
          {"op=stage,length=512,rows=128,root=5", {}, on_device},
          {"op=stage,length=512,rows=512,root=5", {}, schedules},
          {"op=stage,length=512,rows=2048,root=5", {}, on_device}};
}

Entries full() {
  Entries entries = ci();
  for (const Entries& more : {quick(), headline()}) {
    entries.insert(entries.end(), more.begin(), more.end());
  }
  for (int length = 512; length <= 4096; length *= 2) {
    entries.push_back({fmt::format("op=stage,length={},rows=5", length)});
  }
  entries.push_back({"op=proofs,coefficients=16384,cell=8,rows=5"});
  return entries;
}

}  // namespace

Entries preset_entries(const std::string& name) {
  return Presets{quick, ci, headline, full}.named(name);
}

}  // namespace fftarena::fk20
