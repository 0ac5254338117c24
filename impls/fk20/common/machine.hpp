#pragma once

#include <functional>
#include <memory>
#include <span>
#include <variant>

#include <fftarena/interface.hpp>

#include "impls/fk20/common/jobs/blob_jobs.hpp"
#include "impls/fk20/common/jobs/program_jobs.hpp"
#include "impls/fk20/common/jobs/scalar_jobs.hpp"
#include "impls/fk20/common/jobs/table_jobs.hpp"

namespace fftarena::fk20 {

/// Each is `items()` calls that may run in any order. So the host runs the very code that a device
/// does, with a loop in place of a kernel.
using Job = std::variant<SumJob, ProductJob, FirstEntryJob, GrowTablesJob, WindowSumJob,
                         JoinWindowsJob, ScalarButterflyJob, ScaleJob, CirculantJob, ReadBlobsJob,
                         WriteCellsJob, WriteProofsJob>;

template <class Value>
using Owned = std::shared_ptr<Value>;

/// Where jobs run, one after another: the host, or a device's stream.
class Machine : public Interface {
 public:
  virtual void run(const Job& job) = 0;
  /// Before memory that a job uses is given back.
  virtual void wait() = 0;

  /// For `count` tasks on each row.
  [[nodiscard]] virtual Tasks tasks(Size count, Size rows) const = 0;

  /// Runs `work` as a part of a phase. `time_phases` returns the phases' times within its `work`.
  virtual void in_phase(const char* name, const std::function<void()>& work) = 0;
  [[nodiscard]] virtual Numbers time_phases(const std::function<void()>& work) = 0;

  /// The kernels that it has started, if it starts any.
  [[nodiscard]] virtual Size launches() const { return 0; }

  template <class Value>
  Owned<Value> allocate(Size count) {
    return std::reinterpret_pointer_cast<Value>(
        allocate_bytes(std::max<Size>(count, 1) * Size{sizeof(Value)}));
  }

  template <class Value>
  Owned<Value> copy_of(const std::vector<Value>& values) {
    Owned<Value> copy = allocate<Value>(std::ssize(values));
    write(copy.get(), std::as_bytes(std::span(values)));
    return copy;
  }

 private:
  virtual Owned<std::byte> allocate_bytes(Size bytes) = 0;
  /// To the start of an allocation. It waits.
  virtual void write(void* to, std::span<const std::byte> bytes) = 0;
};

}  // namespace fftarena::fk20
