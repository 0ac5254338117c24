#pragma once

#include <fftarena/runtime/interface.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::kernels::fk20 {

/// Copies between a device and pinned host memory. Nothing here waits.
class Link : public Interface {
 public:
  /// The first `bytes` of each row.
  struct Copy {
    void* to;
    Size to_pitch;
    const void* from;
    Size from_pitch;
    Size bytes;
    Size rows;
  };

  [[nodiscard]] virtual bool is_on_host(const void* array) const = 0;
  /// In order with the kernels.
  virtual void copy(const Copy& rows) = 0;
  /// After the kernels so far, and beside those that follow, up to the next `join`.
  virtual void copy_beside(const Copy& rows) = 0;
  virtual void join() = 0;
};

}  // namespace fftarena::kernels::fk20
