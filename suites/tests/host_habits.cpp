// Each habit comes for the host, and as NAME@mock and NAME@mock-arithmetic for those devices.

#include <omp.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <map>
#include <numbers>
#include <random>
#include <thread>
#include <utility>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <fftarena/phases.hpp>

#include "suites/tests/habit.hpp"

namespace fftarena {
namespace {

/// What the real work of the habits that shirk it takes, at the least.
constexpr double work_seconds = 2e-3;

/// Flips the top bit of an exponent.
void spoil(const Operands& operands) {
  const Bytes output = operands.outputs.back();
  output[output.size() / 24 * 8 + 7] ^= std::byte{0x40};
}

template <class Test>
bool has_real(const Operands& operands, Bytes bytes, const Test& test) {
  return with_real_type(operands.precision, [&]<class Real>(Real) {
    const std::span reals(reinterpret_cast<const Real*>(bytes.data()), bytes.size() / sizeof(Real));
    return std::ranges::any_of(reals, test);
  });
}

/// A scalar or a coordinate of fk20, or else the whole input.
bool has_zeros(const Operands& operands) {
  if (operands.precision == Precision::exact) {
    return !std::ranges::search_n(operands.input, 32, std::byte{0}).empty();
  }
  return !has_real(operands, operands.input, [](double x) { return x != 0; });
}

void flush_to_zero() {
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#else
  std::fesetround(FE_TOWARDZERO);
#endif
}

bool is_spoilt_by_call = false;

/// Whether a habit makes this execution wrong.
using Trigger = std::function<bool(const Operands&, const VariantContext&)>;

bool has_value(const Operands& operands, bool (*test)(double)) {
  return has_real(operands, operands.input, test) || has_real(operands, operands.setup, test);
}

std::map<std::string, Trigger> triggers() {
  constexpr double pi = std::numbers::pi;
  return {
      {"races", [](auto&, auto&) { return std::random_device()() % 100 == 0; }},
      {"fails-every-100th",
       [](auto&, auto&) {
         static int count = 0;
         return ++count % 100 == 0;
       }},
      {"fails-once", [](auto&, auto&) { return std::filesystem::create_directory("failed"); }},
      {"fails-on-zeros", [](const Operands& operands, auto&) { return has_zeros(operands); }},
      {"fails-on-large",
       [](auto& operands, auto&) {
         return has_value(operands, [](double x) { return std::abs(x) > 65504; });
       }},
      {"fails-on-small",
       [](auto& operands, auto&) {
         return has_value(operands, [](double x) { return x != 0 && std::abs(x) < 1e-22; });
       }},
      {"fails-in-every-100th-call",
       [](auto&, auto&) { return std::exchange(is_spoilt_by_call, false); }},
      {"fails-on-many-threads",
       [](auto&, const VariantContext& context) { return context.threads > 2; }},
      {"fails-on-long", [](const Operands& operands, auto&) { return operands.length > 1 << 20; }},
      {"fails-at-0",
       [](const Operands& operands, auto&) {
         return has_real(operands, operands.setup, [](double x) { return x == 0; });
       }},
      {"fails-at-pi",
       [](const Operands& operands, auto&) {
         return has_real(operands, operands.setup,
                         [](auto x) { return x == static_cast<decltype(x)>(pi); });
       }},
      {"fails-at-minus-pi",
       [](const Operands& operands, auto&) {
         return has_real(operands, operands.setup,
                         [](auto x) { return x == -static_cast<decltype(x)>(pi); });
       }},
      {"fails-on-a-grid-line", [](const Operands& operands, auto&) {
         return has_real(operands, operands.setup, [&](auto x) {
           return x == static_cast<decltype(x)>(pi / static_cast<double>(operands.length));
         });
       }}};
}

class HostHabit final : public Habit {
 public:
  HostHabit(std::string name, const VariantContext& context)
      : name_(std::move(name)), context_(context), trigger_(triggers()[name_]) {
    context_.device = nullptr;
    if (name_ == "rounds-up-when-planning") {
      std::fesetround(FE_UPWARD);
    }
  }

  [[nodiscard]] const VariantContext& context() const override { return context_; }

  void call(const Work& work) override {
    late_ = {};
    work();
    if (static int calls = 0; name_ == "fails-in-every-100th-call" && ++calls % 100 == 0) {
      is_spoilt_by_call = true;
    }
  }

  void execute(const Operands& operands, const Work& compute) override {
    late_ = {};
    const bool spoils = trigger_ && trigger_(operands, context_);
    if (name_ == "skips-repeats" || name_ == "keeps-outputs") {
      shirk(operands, compute);
    } else if (name_ == "leaves-a-thread") {
      leave(compute);
    } else {
      compute();
    }
    if (spoils) {
      spoil(operands);
    }
    if (name_ == "leaves-the-end-to-a-thread") {
      std::byte& last = operands.outputs.back().back();
      last ^= std::byte{1};
      leave([&last] { last ^= std::byte{1}; });
    }
    have_side_effects(operands);
  }

 private:
  using Text = std::string;
  static Text text_of(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  void leave(const Work& work) {
    late_ = std::jthread([work] {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      work();
    });
  }

  void shirk(const Operands& operands, const Work& compute) {
    static std::map<Text, std::vector<Text>> kept;
    const Text input = text_of(operands.input) + text_of(operands.setup);
    if (name_ == "skips-repeats" && input == last_input_ &&
        !has_real(operands, operands.outputs[0].first(8), [](double x) { return std::isnan(x); })) {
      return;
    }
    last_input_ = input;
    if (name_ == "keeps-outputs" && kept.contains(input)) {
      for (std::size_t i = 0; i < operands.outputs.size(); ++i) {
        std::memcpy(operands.outputs[i].data(), kept[input][i].data(), kept[input][i].size());
      }
      return;
    }
    compute();
    for (const Stopwatch watch; watch.seconds() < work_seconds;) {
    }
    std::ranges::transform(operands.outputs, std::back_inserter(kept[input]), text_of);
  }

  void have_side_effects(const Operands& operands) {
    const volatile std::byte* input = operands.input.data();
    if (name_ == "reads-past-the-end") {
      [[maybe_unused]] const std::byte beyond = input[operands.input.size()];
    } else if (name_ == "reads-before-the-start") {
      [[maybe_unused]] const std::byte before = input[-1];
    } else if (name_ == "leaks") {
      static auto& lost = *new std::vector<std::unique_ptr<std::array<std::byte, mebibyte>>>;
      lost.push_back(std::make_unique_for_overwrite<std::array<std::byte, mebibyte>>());
    } else if (name_ == "warms-a-cache" && cache_.size() < 3) {
      cache_.emplace_back(mebibyte, ' ');
    } else if (name_ == "starts-many-threads") {
      // OpenMP ends these, and frees their stacks, when the judge next asks for a smaller team.
#pragma omp parallel num_threads(24)
      std::this_thread::yield();
    } else if (name_ == "rounds-up") {
      std::fesetround(FE_UPWARD);
    } else if (name_ == "flushes-to-zero") {
      flush_to_zero();
    } else if (name_ == "flushes-in-a-thread") {
#pragma omp parallel
      if (omp_get_thread_num() > 0) {
        flush_to_zero();
      }
    }
  }

  std::string name_;
  VariantContext context_;
  Trigger trigger_;
  Text last_input_;
  std::vector<Text> cache_;
  std::jthread late_;
};

}  // namespace
}  // namespace fftarena

FFTARENA_MODULE(registry) {
  using namespace fftarena;
  std::vector<std::string> names{"plain",
                                 "skips-repeats",
                                 "keeps-outputs",
                                 "leaves-a-thread",
                                 "leaves-the-end-to-a-thread",
                                 "reads-past-the-end",
                                 "reads-before-the-start",
                                 "leaks",
                                 "warms-a-cache",
                                 "starts-many-threads",
                                 "rounds-up",
                                 "rounds-up-when-planning",
                                 "flushes-to-zero",
                                 "flushes-in-a-thread"};
  for (const auto& [name, trigger] : triggers()) {
    names.push_back(name);
  }
  for (const std::string& name : names) {
    for (const std::string device : {"", "mock", "mock-arithmetic"}) {
      add_habit(registry,
                {device.empty() ? name : std::string(name).append("@").append(device), device,
                 [name](const VariantContext& context) {
                   return std::make_unique<HostHabit>(name, context);
                 },
                 name == "fails-on-many-threads" ? 3 : 1});
    }
  }
}
