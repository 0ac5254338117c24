#include <cstdio>
#include <set>

#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/progress.hpp"
#include "harness/cli/summary.hpp"
#include "harness/run/context.hpp"
#include "harness/run/scheduler.hpp"
#include "harness/run/store.hpp"

namespace fftarena {
namespace {

/// Asks once for each variant, so that one whose measuring fails takes only its own floors along.
std::map<std::string, Numbers> measure_ceilings(Scheduler& scheduler, const Agenda& agenda) {
  std::map<std::string, Numbers> ceilings;
  std::set<std::pair<std::string, std::string>> asked;
  for (const Job& job : agenda.jobs) {
    for (const Entry& entry : job.entries) {
      if (!asked.emplace(job.suite, entry.name).second) {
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

Summary work_through(const RunOptions& options, Agenda& agenda, Json context, const Store& store) {
  store.write_context(context);
  Scheduler scheduler(options.timeout);
  Progress progress(context["expected_records"]);
  std::map<std::string, Numbers> ceilings;
  if (options.timed) {
    progress.begin("measuring the ceilings");
    ceilings = measure_ceilings(scheduler, agenda);
    context["ceilings"] = ceilings;
    store.write_context(context);
  }

  Summary summary(options.timed);
  for (Job& planned : agenda.jobs) {
    Job job = std::move(planned);
    job.run.folder = store.folder();
    job.run.ceilings = ceilings;
    progress.begin(fmt::format("{} {} {}", job.suite, job.key, job.precision));
    std::vector<Json> records;
    scheduler.run(job, [&](Json record) {
      if (record.contains("attempts")) {
        record["repeat"] = repeat_command(options, job, record);
      }
      store.append(record);
      progress.finish(record);
      records.push_back(std::move(record));
    });
    summary.add(std::move(records));
  }
  context["finished"] = utc_now("%FT%TZ");
  store.write_context(context);
  return summary;
}

}  // namespace

ExitCode run_command(const RunOptions& options) {
  const Catalogue catalogue = survey(options.plugins);
  Agenda agenda = make_agenda(options, catalogue);

  ExitCode code = ExitCode::nothing_judged;
  if (!agenda.jobs.empty()) {
    const Store store(options.out);
    const Summary summary =
        work_through(options, agenda, make_context(options, catalogue, agenda), store);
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

  for (const std::string& message : agenda.missing) {
    complain(message);
  }
  if (code == ExitCode::nothing_judged && agenda.missing.empty()) {
    complain("nothing was judged: no available variant takes these cases; see `fftarena list`");
  }
  return code == ExitCode::success && !agenda.missing.empty() ? ExitCode::nothing_judged : code;
}

}  // namespace fftarena
