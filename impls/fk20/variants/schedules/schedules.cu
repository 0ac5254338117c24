#include "impls/fk20/variants/schedules/schedules.hpp"

#include <cstdlib>

#include <fftarena/cuda.hpp>
#include <fftarena/memory.hpp>

#include "impls/fk20/kernels/device/cuda_items.hpp"
#include "impls/fk20/variants/ceilings.hpp"
#include "impls/fk20/variants/schedules/butterflies.hpp"

namespace fftarena::fk20 {
namespace {

using namespace kernels::fk20;

constexpr const char* connections_variable = "CUDA_DEVICE_MAX_CONNECTIONS";

/// The butterflies work on an array of the plan's own, so a graph of them serves any buffers.
class Schedule : public Plan {
 public:
  Schedule(const Problem& problem, Device& device)
      : problem_(problem),
        device_(device),
        network_{log2_of(problem.length)},
        points_(device, problem.input_bytes()) {
    factors_ = copy_to_device(device, network_.factors(problem.root));
  }

  void execute(const Buffers& buffers) final {
    copy(points_.data(), buffers.input);
    transform(cuda::stream_of(device_));
    copy(buffers.output, points_.data());
  }

 protected:
  [[nodiscard]] const Network& network() const { return network_; }

  void launch_butterflies(int level, int first, int count, cudaStream_t stream) const {
    launch_items(ButterflyKernel{device_tasks(count, problem_.rows),
                                 network_,
                                 {reinterpret_cast<Jacobian*>(points_.data()), problem_.rows},
                                 reinterpret_cast<const Multiplier*>(factors_.data()),
                                 level,
                                 first},
                 stream);
  }

 private:
  virtual void transform(cudaStream_t stream) = 0;

  void copy(void* to, const void* from) const {
    cuda::check(cudaMemcpyAsync(to, from, problem_.input_bytes(), cudaMemcpyDeviceToDevice,
                                cuda::stream_of(device_)),
                "copying the points");
  }

  const Problem& problem_;
  Device& device_;
  Network network_;
  DeviceMemory points_;
  DeviceMemory factors_;
};

class Levels final : public Schedule {
 public:
  Levels(const Problem& problem, const VariantContext& context)
      : Schedule(problem, *context.device) {}

  [[nodiscard]] Numbers metrics() const override { return {{"launches", network().levels()}}; }

 private:
  void transform(cudaStream_t stream) override {
    for (int level = 0; level < network().levels(); ++level) {
      launch_butterflies(level, 0, network().width(), stream);
    }
  }
};

/// A stream for each of a level's butterflies.
class StreamPool {
 public:
  StreamPool(int width, unsigned event_flags) : streams_(width), start_(event_flags) {
    for (int i = 0; i < 2 * width; ++i) {
      done_.emplace_back(event_flags);
    }
  }

  /// Forks from `origin`, calls `start(level, number, stream)` for each butterfly once its two
  /// points are ready, and joins.
  template <class Start>
  void run(const Network& network, cudaStream_t origin, const Start& start) const {
    // A level's events must last until the next level has waited for them.
    const auto done = [&](int level, int number) -> auto& { return done_[2 * number + level % 2]; };
    start_.record(origin);
    for (int level = 0; level < network.levels(); ++level) {
      for (int number = 0; number < network.width(); ++number) {
        cudaStream_t stream = streams_[number].get();
        if (level == 0) {
          start_.precede(stream);
        }
        const Butterfly butterfly = network.butterfly(level, number);
        for (const int slot : {butterfly.first, butterfly.second}) {
          if (level > 0 && network.owner(level - 1, slot) != number) {
            done(level - 1, network.owner(level - 1, slot)).precede(stream);
          }
        }
        start(level, number, stream);
        done(level, number).record(stream);
      }
    }
    for (int number = 0; number < network.width(); ++number) {
      done(network.levels() - 1, number).precede(origin);
    }
  }

 private:
  std::vector<cuda::Stream> streams_;
  cuda::Event start_;
  std::vector<cuda::Event> done_;
};

/// A launch for each butterfly.
class FineSchedule : public Schedule {
 public:
  using Schedule::Schedule;

  [[nodiscard]] Numbers metrics() const override {
    const char* connections = std::getenv(connections_variable);
    return {{"launches", network().levels() * network().width()},
            {"streams", network().width()},
            {"connections", connections != nullptr ? std::strtod(connections, nullptr) : 8}};
  }

 protected:
  void launch_all(const StreamPool& pool, cudaStream_t origin) const {
    pool.run(network(), origin, [&](int level, int number, cudaStream_t stream) {
      launch_butterflies(level, number, 1, stream);
    });
  }
};

class Streams final : public FineSchedule {
 public:
  Streams(const Problem& problem, const VariantContext& context)
      : FineSchedule(problem, *context.device),
        keeps_time_(context.settings.text("events") == "timed"),
        pool_(network().width(), keeps_time_ ? cudaEventDefault : cudaEventDisableTiming) {}

  [[nodiscard]] Numbers metrics() const override {
    Numbers result = FineSchedule::metrics();
    result["timed_events"] = keeps_time_ ? 1 : 0;
    return result;
  }

 private:
  void transform(cudaStream_t stream) override { launch_all(pool_, stream); }

  bool keeps_time_;
  StreamPool pool_;
};

class Graph final : public FineSchedule {
 public:
  Graph(const Problem& problem, const VariantContext& context)
      : FineSchedule(problem, *context.device) {
    // On a stream of its own, so that a failure cannot leave the device's stream capturing.
    const cuda::Stream origin;
    const StreamPool pool(network().width(), cudaEventDisableTiming);
    cuda::check(cudaStreamBeginCapture(origin.get(), cudaStreamCaptureModeRelaxed),
                "starting to capture a graph");
    launch_all(pool, origin.get());
    cudaGraph_t captured = nullptr;
    cuda::check(cudaStreamEndCapture(origin.get(), &captured), "capturing a graph");
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> graph(captured,
                                                                         cudaGraphDestroy);

    cudaGraphExec_t made = nullptr;
    cuda::check(cudaGraphInstantiate(&made, graph.get()), "instantiating a graph");
    executable_.reset(made);
    cuda::check(cudaGraphUpload(made, cuda::stream_of(*context.device)), "uploading a graph");
  }

 private:
  void transform(cudaStream_t stream) override {
    cuda::check(cudaGraphLaunch(executable_.get(), stream), "launching a graph");
  }

  std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)> executable_{
      nullptr, cudaGraphExecDestroy};
};

template <class Kind>
class ScheduleVariant final : public Variant {
 public:
  ScheduleVariant(std::string name, std::string description, std::vector<Setting> settings)
      : info_{std::move(name), std::move(description), Role::baseline, "cuda",
              std::move(settings)} {}

  [[nodiscard]] VariantInfo info() const override { return info_; }

  Numbers measure_ceilings(Device* device) const override { return device_ceilings(*device); }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    if (problem.operation != Operation::stage) {
      return "it is a schedule for the stage alone";
    }
    // The suite's four arrays, and its own.
    return shortage(5 * problem.input_bytes(), "device", context.device->free_bytes());
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Setup& /*setup*/,
                                           const VariantContext& context) const override {
    return std::make_unique<Kind>(problem, context);
  }

 private:
  VariantInfo info_;
};

}  // namespace

std::vector<std::shared_ptr<Variant>> schedule_variants() {
  const Setting events{.name = "events",
                       .default_value = "untimed",
                       .description = "Whether its events keep time, as CUDA's do by default",
                       .choices = {"untimed", "timed"}};
  const Setting connections{
      .name = "connections",
      .default_value = "auto",
      .description = "The device's hardware queues; auto leaves the driver's 8",
      .choices = {"auto"},
      .maximum = 32,
      .environment_variable = connections_variable};
  return {
      std::make_shared<ScheduleVariant<Streams>>(
          "streams", "A launch for each butterfly, on streams joined by events",
          std::vector{events, connections}),
      std::make_shared<ScheduleVariant<Graph>>(
          "graph", "The launches of streams, captured once and replayed", std::vector{connections}),
      std::make_shared<ScheduleVariant<Levels>>("levels", "A launch for each level, on one stream",
                                                std::vector<Setting>{})};
}

}  // namespace fftarena::fk20
