#pragma once

// Status checks, streams and events that free themselves, and a clock for phases.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fftarena/runtime/clock.hpp>
#include <fftarena/runtime/errors.hpp>
#include <fftarena/runtime/sizes.hpp>

namespace fftarena::cuda {

inline void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    // Reading the last error clears it, so the next launch is not blamed for this one.
    cudaGetLastError();
    const std::string message = std::string(action) + " failed: " + cudaGetErrorString(status);
    if (status == cudaErrorMemoryAllocation) {
      throw OutOfMemory(message);
    }
    throw std::runtime_error(message);
  }
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "finding the current device");
  return device;
}

/// Of the current device.
inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current_device()),
        "reading a property of the device");
  return value;
}

inline void fill_with_zeros(void* memory, Size bytes, cudaStream_t stream) {
  check(cudaMemsetAsync(memory, 0, bytes, stream), "clearing memory");
}

/// A stream that does not wait for the default stream.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }
  void synchronize() const { check(cudaStreamSynchronize(get()), "the work on a stream"); }

 private:
  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream_{nullptr, cudaStreamDestroy};
};

class Event {
 public:
  /// An event that keeps time makes each wait on it several times as costly.
  explicit Event(unsigned flags = cudaEventDisableTiming) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, flags), "creating an event");
    event_.reset(event);
  }

  void record(cudaStream_t stream) const {
    check(cudaEventRecord(event_.get(), stream), "recording an event");
  }

  /// Makes later work on `stream` wait for the latest `record`, if there was one.
  void precede(cudaStream_t stream) const {
    check(cudaStreamWaitEvent(stream, event_.get()), "waiting for an event");
  }

  void synchronize() const {
    check(cudaEventSynchronize(event_.get()), "the work before an event");
  }

  /// Both events must keep time. Waits for this one.
  [[nodiscard]] double seconds_since(const Event& start) const {
    synchronize();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.event_.get(), event_.get()), "reading a clock");
    return milliseconds * 1e-3;
  }

 private:
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> event_{nullptr, cudaEventDestroy};
};

/// Names the phases of an execution for profilers and, if it is given a stream to start from,
/// times them. A phase's time is how long any stream was busy with it, so phases may overlap.
class PhaseTimer {
 public:
  PhaseTimer() = default;
  explicit PhaseTimer(cudaStream_t stream) : origin_(std::make_unique<Event>(cudaEventDefault)) {
    origin_->record(stream);
  }

  /// `work` queues something on `stream`.
  template <class Work>
  void on_stream(const char* phase, cudaStream_t stream, Work&& work) {
    const TraceRange range(phase);
    if (!origin_) {
      work();
      return;
    }
    auto& [start, stop] =
        spans_[phase].emplace_back(Event(cudaEventDefault), Event(cudaEventDefault));
    start.record(stream);
    work();
    stop.record(stream);
  }

  template <class Work>
  void on_host(const char* phase, Work&& work) {
    host_phase(origin_ ? &host_seconds_ : nullptr, phase, std::forward<Work>(work));
  }

  /// Waits for all the work.
  [[nodiscard]] Numbers seconds() const {
    Numbers result = host_seconds_;
    for (const auto& [phase, spans] : spans_) {
      std::vector<std::pair<double, double>> intervals;
      intervals.reserve(spans.size());
      for (const auto& [start, stop] : spans) {
        intervals.emplace_back(start.seconds_since(*origin_), stop.seconds_since(*origin_));
      }
      std::sort(intervals.begin(), intervals.end());
      double covered = 0;
      for (const auto& [begin, end] : intervals) {
        result[phase] += std::max(0.0, end - std::max(begin, covered));
        covered = std::max(covered, end);
      }
    }
    return result;
  }

 private:
  std::unique_ptr<Event> origin_;
  std::map<std::string, std::vector<std::pair<Event, Event>>> spans_;
  Numbers host_seconds_;
};

}  // namespace fftarena::cuda
