#include "impls/runtime/boundary.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <utility>

#include <fmt/format.h>

namespace fftarena::kernels {
namespace {

/// Of a fixed size, so that reporting a lack of memory takes none.
thread_local std::array<char, 1024> last_error{};

fftarena_status failure(fftarena_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

fftarena_options read_options(const fftarena_options* given) {
  const auto options = read_struct(given, "options");
  read_number(options.threads, "options.threads", 0, 1024);
  read_number(options.reserved, "options.reserved", 0, 0);
  if ((options.allocate == nullptr) != (options.release == nullptr)) {
    throw UsageError("options.allocate and options.release must be given together");
  }
  return options;
}

}  // namespace

fftarena_status guarded(const std::function<void()>& work) noexcept {
  try {
    work();
    return FFTARENA_SUCCESS;
  } catch (const UsageError& error) {
    return failure(FFTARENA_INVALID_ARGUMENT, error.what());
  } catch (const Unsupported& error) {
    return failure(FFTARENA_UNSUPPORTED, error.what());
  } catch (const OutOfMemory& error) {
    return failure(FFTARENA_OUT_OF_MEMORY, error.what());
  } catch (const std::bad_alloc&) {
    return failure(FFTARENA_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return failure(FFTARENA_FAILED, error.what());
  }
}

void require(const void* pointer, const char* name) {
  if (pointer == nullptr) {
    throw UsageError(fmt::format("{} is a null pointer", name));
  }
}

void copy_struct(void* to, std::size_t known_bytes, const void* given, const char* name) {
  if (given == nullptr) {
    return;
  }
  const std::size_t size = *static_cast<const std::size_t*>(given);
  // The size of a pointer is what `sizeof` gives for the commonest slip.
  if (size <= sizeof(void*) || size > 4096 || size % sizeof(void*) != 0) {
    throw UsageError(
        fmt::format("{}.struct_size is {}; set it to the struct's sizeof", name, size));
  }
  const auto* bytes = static_cast<const unsigned char*>(given);
  const std::size_t common = std::min(size, known_bytes);
  if (std::any_of(bytes + common, bytes + size, std::identity())) {
    throw Unsupported(
        fmt::format("{} sets fields that version {} does not have", name, fftarena_version()));
  }
  std::memcpy(to, given, common);
}

Precision read_precision(int precision) {
  if (precision != FFTARENA_F32 && precision != FFTARENA_F64) {
    throw UsageError(fmt::format("precision is {}, not FFTARENA_F32 or FFTARENA_F64", precision));
  }
  return precision == FFTARENA_F32 ? Precision::f32 : Precision::f64;
}

Size read_number(Size value, const char* name, Size min, Size max) {
  if (value < min || value > max) {
    throw UsageError(fmt::format("{} is {}, and must be at {} {}", name, value,
                                 value < min ? "least" : "most", value < min ? min : max));
  }
  return value;
}

int read_sign(int sign) {
  if (sign != -1 && sign != 1) {
    throw UsageError(fmt::format("sign is {}, not -1 or +1", sign));
  }
  return sign;
}

void check_apart(const NamedArray& first, const NamedArray& second) {
  const auto a = reinterpret_cast<std::uintptr_t>(first.start);
  const auto b = reinterpret_cast<std::uintptr_t>(second.start);
  if (std::max(a, b) < std::min(a + first.bytes, b + second.bytes)) {
    throw UsageError(fmt::format("{} and {} overlap", first.name, second.name));
  }
}

std::unique_ptr<Context> make_context(int backend, const fftarena_options* options) {
  if (backend == FFTARENA_HOST) {
    return make_host_context(read_options(options));
  }
  if (backend == FFTARENA_CUDA) {
    return make_cuda_context(read_options(options));
  }
  throw UsageError(fmt::format("backend is {}, not FFTARENA_HOST or FFTARENA_CUDA", backend));
}

fftarena_status create(fftarena_plan** plan, const std::function<fftarena_plan*()>& make) {
  return guarded([&] {
    require(static_cast<void*>(plan), "the place for the plan");
    *plan = nullptr;
    *plan = make();
  });
}

fftarena_status estimate(size_t* bytes, const std::function<Size()>& count) {
  return guarded([&] {
    require(bytes, "bytes");
    *bytes = count();
  });
}

fftarena_status with_plan(fftarena_plan* plan, std::optional<void*> stream,
                          const std::function<void()>& work) {
  return guarded([&] {
    require(plan, "plan");
    const std::scoped_lock lock(plan->turn);
    const Context::Call call(*plan->context, stream);
    work();
  });
}

fftarena_status execute(fftarena_plan* plan, void* stream, const std::function<void()>& work) {
  return with_plan(plan, stream, [&] {
    Context& context = *plan->context;
    context.bind_workspace();
    if (!std::exchange(plan->times_next, false)) {
      work();
      return;
    }
    context.start_timing();
    const auto stop = [](Context* timed) { timed->stop_timing(); };
    const std::unique_ptr<Context, decltype(stop)> stops_at_the_end(&context, stop);
    work();
  });
}

}  // namespace fftarena::kernels

const char* fftarena_last_error() {
  return fftarena::kernels::last_error.data();
}
