#include "suites/fft/workload.hpp"

#include <map>

#include "suites/fft/judge.hpp"
#include "suites/fft/work_model.hpp"

namespace fftarena::fft {
namespace {

/// For the main input and the other.
using Judges = std::vector<Judge>;

class FftCandidate final : public Candidate {
 public:
  /// `device` is null unless the variant's data lives on one; `host` is then its mirror.
  FftCandidate(const Problem& problem, const Judges& judges, const Variant& variant,
               const VariantContext& context, HostArrays& host, DeviceArrays* device)
      : problem_(problem),
        judges_(judges),
        variant_(variant),
        context_(context),
        host_(host),
        device_(device),
        destroys_input_(!problem.in_place &&
                        (problem.may_destroy_input || variant.destroys_input(problem))) {}

  [[nodiscard]] CandidateTraits traits() const override {
    const bool on_device = device_ != nullptr && !problem_.memory;
    return {.on_device = on_device,
            .destroys_input = destroys_input_,
            .host_bytes = on_device ? 0 : problem_.array_bytes(),
            .device_bytes = device_ != nullptr ? problem_.array_bytes() : 0,
            .device_budget = problem_.memory,
            .work = least_work(problem_, variant_.residence(context_), context_.device != nullptr)};
  }

  std::unique_ptr<PlanBase> plan() override {
    forget_input();
    return variant_.plan(problem_, device_ != nullptr ? device_->pointers() : host_.pointers(),
                         context_);
  }

  void load(Input input) override {
    if (input == Input::probe) {
      skewed_ = std::make_unique<Source>(judge_of(Input::other).source().skewed());
    }
    const Source& source = input == Input::probe ? *skewed_ : judge_of(input).source();
    if (device_ != nullptr) {
      device_->load(source);
    } else {
      host_.load(source);
    }
  }

  void restore(Span span) override {
    const Source& source = judge_of(Input::main).source();
    if (device_ != nullptr && !transfers(span)) {
      device_->restore(source);
    } else {
      host_.restore(source);
    }
  }

  void enter(Span span) override {
    if (transfers(span)) {
      device_->upload_input();
    }
  }

  void leave(Span span) override {
    if (transfers(span)) {
      device_->download_output();
    }
    if (transfers(span) || problem_.in_place || destroys_input_) {
      forget_input();
    }
  }

  void fetch() override {
    if (device_ != nullptr) {
      device_->fetch();
    }
  }

  std::filesystem::path save_output(const std::filesystem::path& stem) override {
    std::filesystem::path file = stem.string() + ".npy";
    judge_of(Input::main).output().save(host_.output().data(), file);
    return file;
  }

  Verdict judge(Input input) override {
    forget_input();
    return judge_of(input).judge(host_, destroys_input_);
  }

  [[nodiscard]] std::string probe() const override {
    return problem_.is_complex_to_real() ? "non_hermitian_input" : "";
  }

  Observation observe() override {
    forget_input();
    return judge_of(Input::other).observe_skewed(host_.output());
  }

 private:
  [[nodiscard]] const Judge& judge_of(Input input) const {
    return judges_.at(static_cast<std::size_t>(input));
  }

  /// Out of core, `execute` too starts and ends in host memory.
  [[nodiscard]] bool transfers(Span span) const {
    return device_ != nullptr && (span == Span::end_to_end || problem_.memory);
  }

  void forget_input() {
    if (device_ != nullptr) {
      device_->forget_input();
    } else {
      host_.forget_input();
    }
  }

  const Problem& problem_;
  const Judges& judges_;
  const Variant& variant_;
  const VariantContext& context_;
  HostArrays& host_;
  DeviceArrays* device_;
  bool destroys_input_;
  std::unique_ptr<Source> skewed_;
};

class FftWorkload final : public Workload {
 public:
  FftWorkload(Problem problem, Method method, std::uint64_t seed, std::optional<NpyArray> array)
      : problem_(std::move(problem)), method_(method), seed_(seed), array_(std::move(array)) {}

  [[nodiscard]] Numbers facts() const override {
    return {{"rank", static_cast<double>(problem_.axes.size())},
            {"points", static_cast<double>(problem_.points())},
            {"members", static_cast<double>(problem_.members())},
            {"largest_prime", static_cast<double>(problem_.largest_prime_factor())},
            {"flops", nominal_flops(problem_)}};
  }

  [[nodiscard]] Refusal refusal(const VariantBase& base,
                                const VariantContext& context) const override {
    const auto& variant = dynamic_cast<const Variant&>(base);
    if (Refusal refusal = variant.refusal(problem_, context)) {
      return refusal;
    }
    const Residence residence = variant.residence(context);
    if (residence != Residence::host && context.device == nullptr) {
      throw std::logic_error("it asks for pinned or device memory, but names no device");
    }
    if (residence == Residence::device) {
      const Size needed = problem_.array_bytes();
      if (Refusal refusal =
              shortage(needed, "device", problem_.memory.value_or(needed), "allowed")) {
        return refusal;
      }
      if (Refusal refusal = shortage(needed, "device", context.device->free_bytes())) {
        return refusal;
      }
    }
    return shortage(host_bytes_needed(problem_, method_), "host", available_host_bytes());
  }

  [[nodiscard]] Refusal size_refusal(const VariantBase& variant,
                                     const VariantContext& /*context*/) const override {
    return dynamic_cast<const Variant&>(variant).size_refusal(problem_);
  }

  /// Its spelling has no stride, interleaving or key, and its batch has one axis at most.
  [[nodiscard]] bool is_plain() const override {
    return problem_.batch.size() <= 1 &&
           to_string(problem_).find_first_of(":v,") == std::string::npos;
  }

  void prepare() override {
    CheckMaker checks(problem_, method_);
    judges_.reserve(2);
    judges_.emplace_back(
        problem_, array_ ? Source(problem_, *array_) : Source(problem_, CounterRandom(seed_, 0)),
        checks, CounterRandom(seed_, 2).bits(0));
    judges_.emplace_back(problem_, Source(problem_, CounterRandom(seed_, 1)), checks,
                         CounterRandom(seed_, 2).bits(1));
  }

  std::unique_ptr<Candidate> bind(const VariantBase& base, const VariantContext& context) override {
    const auto& variant = dynamic_cast<const Variant&>(base);
    const Residence residence = variant.residence(context);
    Device* pin_for = residence == Residence::host ? nullptr : context.device;
    HostArrays& host = host_arrays_.try_emplace(pin_for, problem_, pin_for).first->second;
    DeviceArrays* device = nullptr;
    if (residence == Residence::device) {
      device = &device_arrays_.try_emplace(pin_for, problem_, *context.device, host).first->second;
    }
    return std::make_unique<FftCandidate>(problem_, judges_, variant, context, host, device);
  }

 private:
  Problem problem_;
  Method method_;
  std::uint64_t seed_;
  std::optional<NpyArray> array_;
  Judges judges_;
  /// By the device that they are pinned for; ordinary memory is under null.
  std::map<Device*, HostArrays> host_arrays_;
  std::map<Device*, DeviceArrays> device_arrays_;
};

}  // namespace

Size host_bytes_needed(const Problem& problem, Method method) {
  const Size shift = problem.offset * problem.complex_bytes();
  return problem.array_bytes() + 2 * (shift + reference_bytes(problem, method));
}

std::unique_ptr<Workload> make_workload(Problem problem, Method method, std::uint64_t seed,
                                        std::optional<NpyArray> array) {
  return std::make_unique<FftWorkload>(std::move(problem), method, seed, std::move(array));
}

}  // namespace fftarena::fft
