#pragma once

// FINUFFT and cuFINUFFT are loaded at run time. Their options are plain structs that change between
// versions, and neither has a function that tells its version.

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include <fftarena/nufft/variant.hpp>
#include <fftarena/runtime/shared_library.hpp>

namespace fftarena::nufft {

inline constexpr int peer_cuda_failure = 15;

/// Stays loaded for the life of the process.
class PeerLibrary {
 public:
  /// `name` is finufft or cufinufft. If `file` is empty, it takes the one that FFTARENA_<NAME>
  /// gives, or else the one among Python's packages, or else the one that the system's loader
  /// finds. `companions` are loaded first, if they lie at these paths from the folder of Python
  /// packages that holds it. Throws, with the cause, if there is none or its interface is unknown.
  PeerLibrary(std::string name, const std::string& file,
              const std::vector<std::string>& companions = {});

  [[nodiscard]] const std::string& version() const { return version_; }
  /// Those of FINUFFT's spreader. Empty if the file has no symbols to tell by.
  [[nodiscard]] const std::string& vector_instructions() const { return vector_instructions_; }

  /// The function <name>_<action>, or <name>f_<action> in f32.
  template <class Function>
  [[nodiscard]] Function* function(const std::string& action,
                                   Precision precision = Precision::f64) const {
    return library_.function<Function>(name_ + (precision == Precision::f32 ? "f_" : "_") + action);
  }

  /// The library's defaults. Throws if it writes past the struct or the values are not
  /// `plausible`, so that a library with another layout is never passed our options.
  template <class Options>
  [[nodiscard]] Options default_options(bool (*plausible)(const Options&)) const {
    struct {
      Options options;
      std::array<unsigned char, 1024> beyond;
    } padded;
    std::memset(&padded, 0xa5, sizeof(padded));
    const auto untouched = padded.beyond;
    function<void(Options*)>("default_opts")(&padded.options);
    if (padded.beyond != untouched || !plausible(padded.options)) {
      library_.refuse("its options are not laid out as those of version " + version_);
    }
    return padded.options;
  }

 private:
  std::string name_;
  SharedLibrary library_;
  std::string version_;
  std::string vector_instructions_;
};

/// Returns what `ask` does. Its failure becomes a UsageError if FFTARENA_<NAME> is set, so that a
/// run says why it leaves the library out.
Strings peer_libraries(const std::string& name, const std::function<Strings()>& ask);

/// Throws for a status other than success: Unsupported where the library declines a size or a
/// setting, and else std::runtime_error.
void check_peer(int status, const char* action);

/// The setting `sigma`, and its value. For "auto" that is `usual`, the library's default.
Setting oversampling_setting();
double oversampling(const Settings& settings, double usual);

/// What both libraries decline.
Refusal peer_refusal(const Problem& problem);

/// A plan of either library. Both take axes fastest first. Their signatures differ only in the type
/// of the number of targets.
template <class TargetCount>
class PeerPlan final : public Plan {
 public:
  PeerPlan(const PeerLibrary& library, const Problem& problem, const Buffers& buffers,
           void* options, bool is_tuned = false)
      : problem_(problem),
        buffers_(buffers),
        is_tuned_(is_tuned),
        set_points_(library.function<SetPoints>("setpts", problem.precision)),
        execute_(library.function<Execute>("execute", problem.precision)),
        plan_(nullptr, library.function<Destroy>("destroy", problem.precision)) {
    std::array<std::int64_t, max_axes> modes{1, 1, 1};
    std::reverse_copy(problem.modes.begin(), problem.modes.end(), modes.begin());
    std::reverse(buffers_.points.begin(), buffers_.points.begin() + problem.rank());
    std::reverse(buffers_.targets.begin(), buffers_.targets.begin() + problem.rank());
    void* plan = nullptr;
    with_real_type(problem.precision, [&]<class Real>(Real) {
      auto* make =
          library.function<int(int, int, const std::int64_t*, int, int, Real, void**, void*)>(
              "makeplan", problem.precision);
      check_peer(make(static_cast<int>(problem.type) + 1, problem.rank(), modes.data(),
                      problem.sign, static_cast<int>(problem.batch),
                      static_cast<Real>(problem.tolerance), &plan, options),
                 "planning");
    });
    plan_.reset(plan);
  }

  void set_points() override {
    const auto& [x, y, z] = buffers_.points;
    const auto& [s, t, u] = buffers_.targets;
    const int status = set_points_(plan_.get(), problem_.points, x, y, z,
                                   static_cast<TargetCount>(problem_.targets), s, t, u);
    if (status == peer_cuda_failure && problem_.type == Type::three) {
      // cuFINUFFT has then destroyed the plan itself.
      std::ignore = plan_.release();
    }
    check_peer(status, "setting the points");
  }

  void execute() override {
    // The values at the points come first, whether they are read or written.
    const bool reversed = problem_.type == Type::two;
    check_peer(execute_(plan_.get(), reversed ? buffers_.output : buffers_.input,
                        reversed ? buffers_.input : buffers_.output),
               "executing");
  }

  [[nodiscard]] Numbers metrics() const override { return tuned_metric(is_tuned_); }

 private:
  using SetPoints = int(void*, std::int64_t, const void*, const void*, const void*, TargetCount,
                        const void*, const void*, const void*);
  using Execute = int(void*, const void*, const void*);
  using Destroy = int(void*);

  const Problem& problem_;
  Buffers buffers_;
  bool is_tuned_;
  SetPoints* set_points_;
  Execute* execute_;
  std::unique_ptr<void, Destroy*> plan_;
};

}  // namespace fftarena::nufft
