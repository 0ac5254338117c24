#include "harness/run/launcher.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include <fftarena/runtime/shared_library.hpp>
#include <fftarena/text.hpp>

#include "harness/core/host_load.hpp"
#include "harness/core/system.hpp"

namespace fftarena {
namespace {

constexpr Launcher open_mpi{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
                            "OMPI_COMM_WORLD_LOCAL_RANK",
                            "mpirun --bind-to none, or --map-by node:PE=N for N cores"};
/// The mpiexec of MPICH and of Intel MPI.
constexpr Launcher hydra{"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID",
                         "mpiexec -bind-to none, or I_MPI_PIN=off for Intel MPI"};
/// A batch script has SLURM_PROCID and SLURM_NTASKS too, but only srun's tasks have a step's size.
constexpr Launcher slurm{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID",
                         "srun --cpus-per-task=N"};

/// With --mpi=pmi2, srun repeats its ranks in PMI's variables.
bool is_pmi_from_slurm() {
  return environment_variable(hydra.local_rank).empty() &&
         environment_variable(hydra.rank) == environment_variable(slurm.rank) &&
         environment_variable(hydra.size) == environment_variable(slurm.size);
}

std::string process_field(const std::string& process, const char* key) {
  return system_field("/proc/" + process + "/status", key).value_or("");
}

/// Of the daemon that started Slurm's task, such as "slurmstepd: [12.0]"; else empty.
std::string step_title(const std::string& task) {
  const std::string parent = process_field(task, "PPid");
  std::string title;
  if (process_field(parent, "Name") == "slurmstepd") {
    std::getline(std::ifstream("/proc/" + parent + "/cmdline"), title, '\0');
  }
  return title;
}

/// A step's variables outlive it: they reach each command in the shell of `srun --pty`, whose other
/// tasks end at once, and any batch script or step that is started from there.
bool is_step_of_its_own() {
  const std::string task = environment_variable("SLURM_TASK_PID");
  const std::string title = step_title(task);
  if (title.find(".batch]") != std::string::npos) {
    return false;
  }
  if (environment_variable("SLURM_PTY_PORT").empty() || environment_variable(slurm.rank) != "0") {
    return true;
  }
  // An interactive shell gives each command a process group of its own, and a script does not.
  const int id = whole_number(task).value_or(0);
  return id == getpid() || (!title.empty() && getpgid(id) == getpgrp());
}

/// As CUDA_VISIBLE_DEVICES would name them.
std::vector<std::string> visible_gpus() {
  if (const char* list = std::getenv("CUDA_VISIBLE_DEVICES")) {
    return *list != '\0' ? split(list, ',') : std::vector<std::string>{};
  }
  std::vector<std::string> gpus;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev", ignored)) {
    const std::string name = entry.path().filename();
    constexpr std::string_view prefix = "nvidia";
    if (name.starts_with(prefix) && whole_number(name.substr(prefix.size()))) {
      gpus.push_back(std::to_string(gpus.size()));
    }
  }
  return gpus;
}

/// The hardware threads of one core count once.
Size physical_cores(const std::vector<int>& cores) {
  std::set<std::string> distinct;
  for (const int core : cores) {
    std::string siblings = std::to_string(core);
    std::ifstream(
        fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", core)) >>
        siblings;
    distinct.insert(siblings);
  }
  return std::ssize(distinct);
}

}  // namespace

const Launcher* find_launcher() {
  const auto is_set = [](const Launcher& launcher) {
    return whole_number(environment_variable(launcher.size)).has_value();
  };
  // MPI's launchers come first, since they may run inside a step of Slurm.
  if (is_set(open_mpi)) {
    return &open_mpi;
  }
  if (is_set(hydra) && !is_pmi_from_slurm()) {
    return &hydra;
  }
  return is_set(slurm) && is_step_of_its_own() ? &slurm : nullptr;
}

bool take_local_gpu() {
  const Launcher* launcher = find_launcher();
  if (launcher == nullptr || whole_number(environment_variable(launcher->size)) <= 1) {
    return true;
  }
  const int rank = whole_number(environment_variable(launcher->local_rank)).value_or(-1);
  const auto gpus = visible_gpus();
  if (rank < 0 || gpus.empty()) {
    return true;
  }
  setenv("CUDA_VISIBLE_DEVICES", gpus[rank % gpus.size()].c_str(), 1);
  // With --gpus-per-task, each rank sees a list of its own.
  return rank < std::ssize(gpus) || !environment_variable("SLURM_GPUS_PER_TASK").empty();
}

std::optional<std::string> binding_warning() {
  const Launcher* launcher = find_launcher();
  const std::vector<int> cores = usable_cores();
  const long online = sysconf(_SC_NPROCESSORS_ONLN);
  if (launcher == nullptr || std::ssize(cores) >= online || physical_cores(cores) > 1) {
    return std::nullopt;
  }
  return fmt::format(
      "the launcher bound this rank to one core of {} processors, so the host's variants are timed "
      "as on a machine of one core. Give it more with {}",
      online, launcher->more_cores);
}

}  // namespace fftarena
