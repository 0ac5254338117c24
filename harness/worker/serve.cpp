#include "harness/worker/serve.hpp"

#include <fcntl.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <fstream>

#include <fftarena/memory.hpp>
#include <fftarena/phases.hpp>

#include "harness/core/installation.hpp"
#include "harness/worker/floor.hpp"
#include "harness/worker/lookup.hpp"
#include "harness/worker/python.hpp"
#include "harness/worker/task_runner.hpp"

namespace fftarena {
namespace {

KnownVariant describe_variant(const VariantBase& variant, const std::string& module) {
  constexpr std::array roles{"peer", "baseline", "own"};
  const VariantInfo info = variant.info();
  KnownVariant known{variant.suite(),
                     info.name,
                     module,
                     info.description,
                     roles.at(static_cast<std::size_t>(info.role)),
                     info.device,
                     info.settings,
                     info.environment};
  try {
    known.libraries = variant.libraries();
    if (const auto item = known.libraries.extract(vector_instructions_key)) {
      known.vector_instructions = item.mapped();
    }
  } catch (const std::exception& error) {
    known.reason = error.what();
    known.is_misconfigured = dynamic_cast<const UsageError*>(&error) != nullptr;
  }
  return known;
}

ModuleContents describe(const std::string& module) {
  const auto loaded_before = std::ssize(loaded_libraries());
  const Registry registry = load_variants(module);
  auto files = loaded_libraries();
  files.erase(files.begin(), files.begin() + std::min(loaded_before, std::ssize(files)));
  if (is_python_file(module)) {
    // Its packages may be gigabytes, and are known by their versions.
    files = load_python_file(module).sources;
  }
  ModuleContents contents{.has_suites = !registry.suites().empty(), .files = files};
  for (const auto& [name, factory] : registry.devices()) {
    try {
      contents.devices.push_back({name, module, open_device(name, module)->describe()});
    } catch (const std::exception& error) {
      contents.devices.push_back({name, module, {}, error.what()});
    }
  }
  for (const auto& variant : registry.variants()) {
    contents.variants.push_back(describe_variant(*variant, module));
  }
  return contents;
}

double best_of_seven(const std::function<double()>& read) {
  double best = 0;
  for (int i = 0; i < 7; ++i) {
    best = std::max(best, read());
  }
  return best;
}

double host_copy_rate() {
  // Larger arrays would give the same rate, and take a small machine seconds to map.
  const Size bytes =
      std::min({512 * mebibyte, 2 * max_host_cache_bytes(), available_host_bytes() / 8});
  const HostMemory from(bytes);
  const HostMemory to(bytes);
  return best_of_seven([&] {
    const Stopwatch watch;
    parallel_copy(to.data(), from.data(), bytes);
    return 2 * static_cast<double>(bytes) / watch.seconds();
  });
}

/// Adds what the task's entries need to the ceilings that the task already holds.
Json measure_ceilings(const CaseTask& task) {
  const TraceRange range("ceilings");
  auto ceilings = task.run.ceilings;
  if (!ceilings.contains("host")) {
    ceilings["host"][ceiling::host_copy] = host_copy_rate();
  }
  for (const Entry& entry : task.entries) {
    Device* device = open_device(entry.device, entry.device_module);
    if (device != nullptr && !ceilings.contains(entry.device)) {
      for (const char* name :
           {ceiling::device_copy, ceiling::upload, ceiling::download, ceiling::two_way}) {
        ceilings[entry.device][name] =
            best_of_seven([&] { return device->measure_rate(name, gibibyte); });
      }
    }
    ceilings[device != nullptr ? entry.device : "host"].merge(
        find_variant(task.suite, entry).measure_ceilings(device));
  }
  return {{"ceilings", ceilings}};
}

/// A worker that has entered a race serves nothing else.
Json answer(const Json& request, const Channel& parent, std::optional<TaskRunner>& racer) {
  if (racer) {
    return request.at("request") == "leg" ? racer->leg(request) : racer->leave();
  }
  if (request.at("request") == "describe") {
    return encode(describe(request.at("module")));
  }
  if (request.at("request") == "load") {
    const std::string module = request.at("module");
    const auto variant = load_module(module).loader()(
        request.at("name"), request.at("files").get<std::vector<std::string>>());
    return encode(ModuleContents{.variants = {describe_variant(*variant, module)}});
  }
  auto task = decode<CaseTask>(request.at("task"));
  // The reference binds its symbols here, before any variant's library can offer others.
  find_suite(task.suite, task.suite_module);
  omp_set_num_threads(task.run.threads);
  if (request.at("request") == "ceilings") {
    return measure_ceilings(task);
  }
  if (request.at("request") == "enter") {
    return racer.emplace(std::move(task), parent).enter();
  }
  TaskRunner(std::move(task), parent).run();
  return {{"resident_bytes", system_bytes("/proc/self/status", "RssAnon").value_or(0)}};
}

}  // namespace

int serve() {
  if (fcntl(worker_socket, F_SETFD, FD_CLOEXEC) != 0) {
    throw UsageError("only fftarena itself starts a worker");
  }
  // When memory runs out, the kernel should kill this process and no other.
  std::ofstream("/proc/self/oom_score_adj") << 1000;

  Channel parent{Descriptor(worker_socket)};
  std::optional<TaskRunner> racer;
  while (true) {
    const auto message = parent.receive();
    const Json* request = std::get_if<Json>(&message);
    if (request == nullptr) {
      return 0;
    }
    try {
      Json reply = answer(*request, parent, racer);
      reply["event"] = "done";
      parent.send(reply);
    } catch (const RunError& error) {
      parent.send(error_event(error.what(), Blame::surroundings));
    } catch (const Trouble& error) {
      parent.send(error_event(error.what(), Blame::referee));
    } catch (const std::exception& error) {
      parent.send(error_event(error.what(), Blame::variant));
    }
  }
}

}  // namespace fftarena
