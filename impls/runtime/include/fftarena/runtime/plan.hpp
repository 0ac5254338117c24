#pragma once

#include <mutex>

#include <fftarena/runtime/context.hpp>

namespace fftarena::kernels {

/// The base of each suite's plans, which add their own `execute`.
class Plan : public Interface {
 public:
  [[nodiscard]] virtual Numbers metrics() const { return {}; }

  /// The stream is idle. Throws UsageError if an execution since the last check had invalid data.
  virtual void check_data() {}
};

}  // namespace fftarena::kernels

/// What the C interface hands out.
struct fftarena_plan {  // NOLINT(readability-identifier-naming)
  using Context = fftarena::kernels::Context;
  using Plan = fftarena::kernels::Plan;

  /// Plans on the context's own stream, and waits for that.
  fftarena_plan(std::unique_ptr<Context> given,
                const std::function<std::unique_ptr<Plan>(Context&)>& make)
      : context(std::move(given)) {
    const Context::Call call(*context, std::nullopt);
    plan = make(*context);
    context->synchronize();
  }

  std::unique_ptr<Context> context;
  std::unique_ptr<Plan> plan;
  std::mutex turn;
  bool times_next = false;
  /// The answer to the latest query.
  fftarena::Numbers numbers;
  std::vector<fftarena_value> values;
};
