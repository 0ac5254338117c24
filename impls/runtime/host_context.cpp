#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include <fftarena/runtime/clock.hpp>
#include <fftarena/runtime/context.hpp>

namespace fftarena::kernels {
namespace {

class HostContext final : public Context {
 public:
  explicit HostContext(const fftarena_options& options) : Context(options) {}

  void copy(void* to, const void* from, Size bytes) override {
    std::copy_n(static_cast<const std::byte*>(from), bytes, static_cast<std::byte*>(to));
  }

  void in_phase(const char* name, const std::function<void()>& work) override {
    host_phase(is_timing_ ? &times_ : nullptr, name, work);
  }

  void start_timing() override {
    times_.clear();
    is_timing_ = true;
  }
  void stop_timing() override { is_timing_ = false; }
  [[nodiscard]] Numbers phase_times() const override { return times_; }

 private:
  CUstream_st* enter(std::optional<void*> stream) override {
    if (stream.value_or(nullptr) != nullptr) {
      throw UsageError("this plan is for the host, so its stream must be null");
    }
    return nullptr;
  }

  void* allocate(Size bytes) override {
    constexpr Size huge_page = 2 * mebibyte;
    void* memory = nullptr;
    if (posix_memalign(&memory, bytes < huge_page ? 4 * kibibyte : huge_page, bytes) != 0) {
      return nullptr;
    }
    if (bytes >= huge_page) {
      // Advice only. With huge pages, strided access to a large grid misses the TLB less.
      madvise(memory, bytes, MADV_HUGEPAGE);
      // The page faults come now, on all threads, and not in the first execution.
#pragma omp parallel for schedule(static) if (bytes > 4 * huge_page)
      for (Size offset = 0; offset < bytes; offset += 4 * kibibyte) {
        static_cast<std::byte*>(memory)[offset] = std::byte{0};
      }
    }
    return memory;
  }

  void release(void* memory) noexcept override { std::free(memory); }

  bool is_timing_ = false;
  Numbers times_;
};

}  // namespace

std::unique_ptr<Context> make_host_context(const fftarena_options& options) {
  return std::make_unique<HostContext>(options);
}

}  // namespace fftarena::kernels
