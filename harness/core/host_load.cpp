#include "harness/core/host_load.hpp"

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <set>
#include <sstream>

#include <fmt/format.h>

namespace fftarena {
namespace {

/// Daemons, interrupts and the parent take a little even on an idle machine.
constexpr double idle_machine_cores = 0.2;

double tick_seconds() {
  return 1 / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double own_cpu_seconds() {
  double total = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime}) {
      total += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    }
  }
  return total;
}

}  // namespace

std::vector<int> usable_cores() {
  std::set<int> cores;
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &own)) {
      cores.insert(core);
    }
  }
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> members(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, members.data());
    cores.insert(members.begin(), members.end());
  }
  return {cores.begin(), cores.end()};
}

cpu_set_t core_set(const std::vector<int>& cores) {
  cpu_set_t set{};
  for (const int core : cores) {
    CPU_SET(core, &set);
  }
  return set;
}

LoadWatch::LoadWatch(std::filesystem::path root)
    : root_(std::move(root)), own_seconds_(own_cpu_seconds()) {}

std::map<int, LoadWatch::CoreSeconds> LoadWatch::read_cores() const {
  const std::vector<int> usable = usable_cores();
  std::map<int, CoreSeconds> cores;
  std::ifstream file(root_ / "proc/stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    // The first line, which has no number, is the sum of the others.
    if (line.starts_with("cpu ")) {
      continue;
    }
    std::istringstream words(line.substr(3));
    int core = 0;
    std::array<double, 8> ticks{};
    words >> core;
    std::ranges::for_each(ticks, [&](double& count) { words >> count; });
    if (std::ranges::binary_search(usable, core)) {
      const auto [user, nice, system, idle, io_wait, irq, soft_irq, steal] = ticks;
      cores[core] = {(idle + io_wait) * tick_seconds(), steal * tick_seconds()};
    }
  }
  return cores;
}

Size LoadWatch::read_quota_stops() const {
  Size total = 0;
  // A container sees its own group as the root, in either version of cgroups.
  for (const char* name : {"sys/fs/cgroup/cpu.stat", "sys/fs/cgroup/cpu/cpu.stat"}) {
    std::ifstream file(root_ / name);
    std::string key;
    for (Size value = 0; file >> key >> value;) {
      total += key == "nr_throttled" ? value : 0;
    }
  }
  return total;
}

double LoadWatch::others() const {
  const auto now = read_cores();
  const double seconds = watch_.seconds();
  double busy = 0;
  for (const auto& [core, before] : cores_) {
    busy += seconds - (now.contains(core) ? now.at(core).idle - before.idle : 0);
  }
  return cores_.empty()
             ? HUGE_VAL
             : (busy - (own_cpu_seconds() - own_seconds_)) / seconds + others_error() / 2;
}

double LoadWatch::others_error() const {
  // Each core's count is cut to whole ticks, independently of the others'.
  return 2 * tick_seconds() * std::sqrt(cores_.size()) / watch_.seconds();
}

double LoadWatch::stolen() const {
  double worst = 0;
  for (const auto& [core, now] : read_cores()) {
    if (cores_.contains(core)) {
      worst = std::max(worst, now.stolen - cores_.at(core).stolen - tick_seconds());
    }
  }
  return worst / watch_.seconds();
}

bool LoadWatch::has_met_quota() const {
  return read_quota_stops() > quota_stops_;
}

bool LoadWatch::is_otherwise_idle() const {
  return others() < idle_machine_cores && !has_met_quota();
}

std::string waiting_text(double share) {
  return fmt::format("its threads{} waited for a core {:.0f}% of the time",
                     share > 1 ? ", added up," : "", 100 * share);
}

}  // namespace fftarena
