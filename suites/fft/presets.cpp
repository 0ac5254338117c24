#include "suites/fft/presets.hpp"

#include <fmt/format.h>

namespace fftarena::fft {
namespace {

using Entries = std::vector<PresetEntry>;

void add(Entries& entries, std::initializer_list<const char*> cases,
         const std::vector<Precision>& precisions = {}, const char* variants = "") {
  for (const char* text : cases) {
    entries.push_back({text, precisions, variants});
  }
}

Entries quick() {
  Entries entries;
  add(entries, {"ocf256", "ocf1009", "ocf256x256"});
  // clFFT compiles for seconds on each case, and Python's worker computes the references again.
  const char* compiled = "!clfft,!numpy,!scipy,!ducc0,!torch*,!cupy,!jax*";
  add(entries, {"ocf4096", "ocf65536", "ocf1000*64"}, {}, compiled);
  add(entries, {"orf256x256"}, {}, "!clfft");
  add(entries, {"irb64x64*8", "ocf64x64x64", "ocf128x64x32,memory=512K"}, {}, compiled);
  return entries;
}

Entries ci() {
  Entries entries;
  // Every kind of transform and layout.
  add(entries, {"ocf1024", "icb1000*7", "ocb48x80", "icf12x10x18", "orf1001", "orb30x21*3",
                "irf9x8x14", "ocf16v4", "ocf16:2:3*4:40:50", "orf24:3:2*2x3", "ocf64*9:16:64",
                "orbd32x32", "ocf4096,offset=1"});
  // Out of core: planes and pencils, a split axis, and more than two passes.
  add(entries, {"ocf64x32x32,memory=256K", "icb60x50x30,memory=256K", "ocf4x256x128,memory=128K",
                "icf64k,memory=128K", "ocb210x330*2,memory=8K"});
  // Kinds that have failed in released libraries.
  add(entries, {"orb8x6", "orf151x2229", "irb8x34", "irb512x510", "orf16384*4", "ocf1x11*3",
                "icf1*2", "irf2", "ocf3146", "ocf3718", "ocf40x134x168", "ocf149", "ocf2048v2",
                "ocf4096v2", "orf35x35x35,offset=1", "orb64", "orb65", "ocf65537"});
  add(entries, {"random,count=24,seed=1"});
  // Chosen axes, high ranks, scales, reversed and broadcast inputs, and each DCT and DST.
  add(entries,
      {"ocf8x64x5,axes=1", "orf6x5x9,axes=2,0", "ocf4x4x4x4", "irb3x2x4x2x3x2x2x6",
       "ocb60,norm=backward", "orf12x10,norm=ortho", "ocf8:-1:1", "orb6:-4:-10x7", "ocf8*4:0:8",
       "33,kind=dct1", "32x9,kind=dct2,norm=ortho", "i20*3,kind=dct3", "15v4,kind=dct4",
       "46,kind=dst1", "12x7,kind=dst2", "64,kind=dst3,norm=forward", "6x5x4,kind=dst4"},
      {}, "!clfft");
  add(entries, {"ocf4096*3", "icb64x32", "orf256*5", "orb16x8x32", "ocb512,norm=backward"},
      {Precision::f16, Precision::bf16}, "!clfft");
  // Libraries change their algorithm with the size, and split the work by the count of threads.
  add(entries, {"ocf2097152"}, {}, "!clfft");
  add(entries, {"orf1536x1400"}, {Precision::f32}, "!clfft");
  for (const auto& [text, threads] : {std::pair{"ocf4096*64", 3}, std::pair{"orb96x100*5", 7},
                                      std::pair{"icf32x40x48", 4}, std::pair{"ocb256*100", 1}}) {
    entries.push_back({text, {}, "!clfft", threads});
  }
  return entries;
}

Entries headline() {
  Entries entries;
  // Where the libraries make several trips through device memory.
  constexpr const char* on_device = "fused,cufft,vkfft";
  add(entries,
      {"ocf32768*2048", "ocf65536*1024", "ocf128x128*4096", "ocf256x256*1024", "ocf512x512*256",
       "ocf1024x1024*64", "ocf16x16x16*16384", "ocf32x32x32*2048", "ocf64x64x64*256",
       "ocf128x128x128*32", "ocf256x256x256"},
      {}, on_device);
  add(entries, {"ocf512x512x512"}, {Precision::f32}, "fused,cufft,vkfft,decomposed");
  add(entries, {"ocf512x512x512"}, {Precision::f64}, on_device);
  // Real data, factors up to 7, large planes and lines, and one small transform.
  add(entries, {"orf65536*1024",     "orf256x256*1024",   "orb256x256*1024",   "orf1024x1024*64",
                "orf64x64x64*256",   "orf128x128x128*32", "orb128x128x128*32", "orf512x512x512",
                "ocf320x320*320",    "ocf384x384*224",    "ocf1080x1920*16",   "ocf96x96x96*36",
                "ocf100x100x100*32", "ocf200x200x200*4",  "ocf48000*700",      "orf360x360x360",
                "ocf2048x2048*8",    "ocf4096x4096",      "icb8192x4096",      "ocf1048576*32",
                "ocf33554432",       "ocf256x256",        "ocf1024x1024",      "ocf64x64x64"},
      {Precision::f32}, on_device);
  // The libraries side by side, on 2^24 points at a time. FFTW plans a long length for many
  // seconds, so it gets the short ones.
  add(entries, {"ocf256*65536", "ocf4096*4096", "ocf100,fill=16m", "ocf2500,fill=16m"},
      {Precision::f32}, "fused,cufft,vkfft,clfft,fftw");
  add(entries, {"ocf16384*1024", "ocf10000,fill=16m", "ocf250000,fill=16m"}, {Precision::f32},
      "fused,cufft,vkfft,clfft");
  add(entries, {"ocf101,fill=16m", "ocf2477,fill=16m"}, {Precision::f32}, "cufft,vkfft,clfft,fftw");
  add(entries, {"ocf10007,fill=16m"}, {Precision::f32}, "cufft,vkfft,clfft");
  // These show what each does with non-Hermitian input.
  add(entries, {"orb256*64", "orb245*64", "orb64x64"}, {Precision::f32}, "cufft,vkfft,clfft,fftw");
  // Out of core.
  add(entries, {"ocf1024x64x32", "ocf1024x64x32,memory=16M"}, {Precision::f32},
      "cufft,fftw,decomposed");
  add(entries, {"ocf1024x512x512,memory=256M"}, {Precision::f32}, "decomposed,decomposed-baseline");
  add(entries,
      {"ocf600x600x600,memory=256M", "ocf8x8192x4096,memory=128M", "ocf256m,memory=256M",
       "orf1024x512x512,memory=256M"},
      {Precision::f32}, "decomposed");
  add(entries, {"ocf512x512x512,memory=768M"}, {Precision::f32}, "decomposed,decomposed[keep=0]");
  return entries;
}

Entries full() {
  Entries entries = ci();
  for (const Entries& more : {quick(), headline()}) {
    entries.insert(entries.end(), more.begin(), more.end());
  }
  add(entries,
      {"ocf256..256k,only=pow2,most=6,fill=16m", "ocf100..2500,only=smooth7,most=3,fill=16m",
       "ocf100..2500,only=primes,most=3,fill=16m", "ocf10000..250000,only=smooth7,most=3,fill=16m",
       "ocf10000..250000,only=primes,most=3,fill=16m", "ocf128x512*256", "ocf64x32x256*32",
       "ocf1024x64x32", "ocf1024x64x32,memory=16M"});
  for (const char* flags : {"ocf", "orf"}) {
    for (Size n = 16; n <= Size{1} << 22; n *= 4) {
      entries.push_back({fmt::format("{}{}", flags, n)});
    }
    for (Size n = 32; n <= 4096; n *= 2) {
      entries.push_back({fmt::format("{0}{1}x{1}", flags, n)});
    }
    for (Size n = 16; n <= 256; n *= 2) {
      entries.push_back({fmt::format("{0}{1}x{1}x{1}", flags, n)});
    }
  }
  // More than 2^31 elements.
  add(entries, {"icf1024*2097153"}, {Precision::f32}, "cufft,vkfft,decomposed");
  return entries;
}

}  // namespace

Entries preset_entries(const std::string& name) {
  return Presets{quick, ci, headline, full}.named(name);
}

}  // namespace fftarena::fft
