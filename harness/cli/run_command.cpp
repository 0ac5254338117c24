#include <cstdio>
#include <set>

#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/progress.hpp"
#include "harness/cli/summary.hpp"
#include "harness/run/context.hpp"
#include "harness/run/repeat.hpp"
#include "harness/run/request.hpp"
#include "harness/run/scheduler.hpp"
#include "harness/run/store.hpp"

namespace fftarena {
namespace {

/// Asks once for each variant, so that one whose measuring fails takes only its own floors along.
std::map<std::string, Numbers> measure_ceilings(Scheduler& scheduler, const Agenda& agenda) {
  std::map<std::string, Numbers> ceilings;
  for (const Job& job : agenda.casts()) {
    std::set<std::string> asked;
    for (const Entry& entry : job.entries) {
      if (!asked.insert(entry.name).second) {
        continue;
      }
      Job request = job;
      request.entries = {entry};
      request.run.ceilings = ceilings;
      try {
        ceilings = scheduler.measure_ceilings(request);
      } catch (const WorkerLost& lost) {
        complain(fmt::format("{} may have no floor: {}", entry.name, lost.what()));
      }
    }
  }
  return ceilings;
}

Summary work_through(const RunOptions& options, const Catalogue& catalogue, const Agenda& agenda,
                     const Store& store) {
  Json context = make_context(options, catalogue, agenda);
  store.write_context(context);
  Scheduler scheduler(options.timeout);
  Progress progress(agenda.records());
  std::map<std::string, Numbers> ceilings;
  if (options.timed) {
    progress.begin("measuring the ceilings");
    ceilings = measure_ceilings(scheduler, agenda);
    context["ceilings"] = ceilings;
    store.write_context(context);
  }

  Summary summary(options.timed, agenda.records());
  agenda.for_each_job([&](Job job) {
    job.run.folder = store.folder();
    job.run.ceilings = ceilings;
    progress.begin(fmt::format("{} {} {}", job.suite, job.key, job.precision));
    std::vector<Json> records;
    scheduler.run(job, [&](Json record) {
      if (record.contains("attempts")) {
        record["repeat"] = repeat_command(options, catalogue, job, record);
      }
      store.append(record);
      progress.finish(record);
      records.push_back(std::move(record));
    });
    summary.add(std::move(records));
  });
  context["finished"] = utc_now("%FT%TZ");
  store.write_context(context);
  return summary;
}

}  // namespace

ExitCode run_command(const RunOptions& options) {
  const Catalogue catalogue = survey(options.additions);
  const Request request = read_request(options, catalogue);
  const Agenda agenda(request.items);

  ExitCode code = ExitCode::nothing_judged;
  if (agenda.records() > 0) {
    const Store store(options.out);
    const Summary summary = work_through(options, catalogue, agenda, store);
    code = summary.exit_code();
    fmt::print("{}Results: {}\n", summary.text(), (store.folder() / "results.jsonl").string());
    std::fflush(stdout);
    if (options.timed) {
      if (report_command({store.folder()}, "") == ExitCode::success) {
        fmt::print("Report:  {}\n", (store.folder() / "report.html").string());
      } else {
        complain("the results are safe, and `fftarena report` can make the report from them later");
      }
    }
    std::fflush(stdout);
  }
  return conclude(code, request.missing);
}

ExitCode conclude(ExitCode code, const std::vector<std::string>& missing) {
  for (const std::string& message : missing) {
    complain(message);
  }
  if (code == ExitCode::nothing_judged && missing.empty()) {
    complain("nothing was judged: no available variant takes these cases; see `fftarena list`");
  }
  return code == ExitCode::success && !missing.empty() ? ExitCode::nothing_judged : code;
}

}  // namespace fftarena
