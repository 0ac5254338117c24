#include "impls/fk20/common/fixed_sums.hpp"

#include <fmt/format.h>

namespace fftarena::fk20 {
namespace {

class WindowSums final : public FixedSums {
 public:
  WindowSums(Machine& machine, const Problem& problem, int bits, const Jacobian* points)
      : machine_(machine),
        problem_(problem),
        entries_(machine.allocate<Affine>(table_bytes(problem, bits) / Size{sizeof(Affine)})),
        tables_{entries_.get(), bits},
        window_sums_(
            machine.allocate<Jacobian>(problem.length * problem.rows * tables_.windows())) {
    const Size count = problem.length * problem.cell;
    machine.run(FirstEntryJob{tables_, points, count});
    for (int level = 0; level < bits - 1; ++level) {
      machine.run(GrowTablesJob{tables_, count, level});
    }
    machine.wait();
  }

  void compute(const Fr* scalars, Jacobian* sums) override {
    machine_.run(WindowSumJob{tables_, scalars, window_sums_.get(), problem_.length, problem_.cell,
                              problem_.rows});
    machine_.run(
        JoinWindowsJob{tables_, window_sums_.get(), sums, problem_.length * problem_.rows});
  }

 private:
  Machine& machine_;
  Problem problem_;
  Owned<Affine> entries_;
  Tables tables_;
  Owned<Jacobian> window_sums_;
};

}  // namespace

std::unique_ptr<FixedSums> make_window_sums(Machine& machine, const Problem& problem, int bits,
                                            const Jacobian* points) {
  return std::make_unique<WindowSums>(machine, problem, bits, points);
}

Setting tables_setting(const std::string& usual) {
  return {.name = "tables",
          .default_value = "auto",
          .description = "The most bytes for the setup's multiples; auto is up to " + usual,
          .choices = {"auto"},
          .maximum = Size{1} << 40};
}

Size table_bytes(const Problem& problem, int bits) {
  return problem.length * problem.cell * Size{sizeof(Affine)} << (bits - 1);
}

int window_bits(const Problem& problem, const Settings& settings, const WindowLimits& limits) {
  const Size least = table_bytes(problem, limits.fewest_bits);
  const int most_bits = settings.text("tables") == "auto" ? limits.usual_bits : limits.most_bits;
  const Size budget = settings.number("tables", std::max(limits.usual_bytes, least));
  if (budget < least) {
    throw Unsupported(fmt::format("its smallest tables take {}, and they may take {}",
                                  format_bytes(least), format_bytes(budget)));
  }
  int bits = limits.fewest_bits;
  while (bits < most_bits && table_bytes(problem, bits + 1) <= budget) {
    ++bits;
  }
  return bits;
}

}  // namespace fftarena::fk20
