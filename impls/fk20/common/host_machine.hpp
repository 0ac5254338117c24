#pragma once

#include <algorithm>

#include "impls/fk20/common/machine.hpp"

namespace fftarena::fk20 {

class HostMachine : public Machine {
 public:
  explicit HostMachine(int threads) : threads_(threads) {}

  void run(const Job& job) override;
  void wait() final {}
  [[nodiscard]] Tasks tasks(Size count, Size rows) const override { return {count, rows, rows}; }
  void in_phase(const char* name, const std::function<void()>& work) final;
  [[nodiscard]] Numbers time_phases(const std::function<void()>& work) final;

  template <class Work>
  void for_each(Size items, const Work& work) const {
    // Items differ in their cost, and some cost less than taking one does.
    const Size share = std::max<Size>(1, items / threads_ / 32);
#pragma omp parallel for schedule(dynamic, share) num_threads(threads_)
    for (Size item = 0; item < items; ++item) {
      work(item);
    }
  }

 private:
  Owned<std::byte> allocate_bytes(Size bytes) final;
  void write(void* to, std::span<const std::byte> bytes) final;

  int threads_;
  Numbers* phases_ = nullptr;
};

}  // namespace fftarena::fk20
