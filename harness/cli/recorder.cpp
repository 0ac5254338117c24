#include "harness/cli/recorder.hpp"

#include <algorithm>
#include <set>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cli/commands.hpp"
#include "harness/core/text_file.hpp"
#include "harness/results/stored_run.hpp"
#include "harness/run/context.hpp"
#include "harness/run/launcher.hpp"
#include "harness/run/race.hpp"
#include "harness/run/repeat.hpp"
#include "harness/run/resume.hpp"

namespace fftarena {
namespace {

/// Asks once for each variant, so that one whose measuring fails takes only its own floors along.
std::map<std::string, Numbers> measure_ceilings(Scheduler& scheduler, const Agenda& agenda,
                                                int threads) {
  std::map<std::string, Numbers> ceilings;
  for (const CaseTask& task : agenda.suite_tasks()) {
    std::set<std::string> asked;
    for (const Entry& entry : task.entries) {
      if (!asked.insert(entry.name).second) {
        continue;
      }
      CaseTask request = task;
      request.entries = {entry};
      request.run.threads = threads;
      request.run.ceilings = ceilings;
      try {
        ceilings = scheduler.workers().measure_ceilings(request);
      } catch (const WorkerLost& lost) {
        complain(fmt::format("{} may have no floor: {}", entry.name, lost.what()));
      }
    }
  }
  return ceilings;
}

/// Under `--strict`, a flaw makes a right record wrong.
void hold_flaws_against(Record& record) {
  std::vector<std::string> flaws;
  for (const auto& [name, observation] : record.observations) {
    if (observation.is_flaw) {
      flaws.push_back(observation.reason.value_or(""));
    }
  }
  if (!flaws.empty() && record.is_ok()) {
    record.set_outcome({Status::wrong, fmt::format("under --strict, {}", fmt::join(flaws, "; "))});
  }
}

bool has_judged_anything(const std::string& folder) {
  bool judged = false;
  StoredRun({folder}).read([&](const Record& record, const StoredRun::Part&) {
    judged = judged || record.status != Status::unsupported;
  });
  return judged;
}

Shard take_shard(const RunOptions& options) {
  const Shard shard = find_shard(options.shard);
  if (options.out.empty() && (options.resume || shard.from_launcher)) {
    throw UsageError(options.resume ? "--resume needs the run's folder, as --out DIR"
                                    : "under mpirun or srun, all ranks need the same --out DIR");
  }
  if (!take_local_gpu() && options.timed) {
    complain("this node has more ranks than GPUs, so times on a GPU are unreliable");
  }
  if (const auto warning = binding_warning(); warning && options.timed) {
    complain(*warning);
  }
  return shard;
}

}  // namespace

Recorder::Recorder(RunOptions options)
    : options_(std::move(options)),
      shard_(take_shard(options_)),
      known_(options_.known_failures),
      catalogue_(survey(options_)),
      request_(read_request(options_, catalogue_)),
      inputs_(request_.items.empty() ? Strings() : request_.items[0].prototype->task.run.inputs),
      agenda_(request_.items, shard_),
      summary_(options_, catalogue_, agenda_.records(), options_.race ? nullptr : &known_) {}

Json Recorder::open_context(const Strings& input_copies) {
  Json context = make_context(options_, catalogue_, agenda_, input_copies);
  if (const auto earlier = store_->earlier_context()) {
    context = resumed_context(*earlier, context, store_->folder());
  }
  return context;
}

void Recorder::complete(const CaseTask& task, Record& record) const {
  if (options_.strict) {
    hold_flaws_against(record);
  }
  if (!record.attempts.empty() || record.is_failure()) {
    record.repeat = repeat_command(options_, catalogue_, task, record);
  }
}

void Recorder::record_task(const CaseTask& task, std::vector<Record>& records, Progress& progress) {
  const auto place_of = [&](const std::string& variant) {
    return std::ranges::find_if(records,
                                [&](const Record& one) { return one.key.variant == variant; });
  };
  CaseTask rest = task;
  std::erase_if(rest.entries,
                [&](const Entry& entry) { return place_of(entry.label) != records.end(); });
  if (rest.entries.empty()) {
    return;
  }
  if (options_.race &&
      std::exchange(load_, LoadWatch()).others() > static_cast<double>(usable_cores().size()) / 2) {
    let_threads_sleep(rest);
  }
  const std::size_t kept = records.size();
  const std::string problem = fmt::format("{} {} {}", task.suite, task.key, task.precision);
  progress.begin(problem);
  const Size kept_bytes = store_->results_bytes();
  const auto report = [&](Record record) {
    complete(task, record);
    const auto earlier = place_of(record.key.variant);
    const bool is_new = earlier == records.end();
    progress.finish(record, is_new);
    (is_new ? records.emplace_back() : *earlier) = std::move(record);
    // A race stores nothing until it is over, so that --resume runs one that was cut short again.
    if (options_.race) {
      return;
    }
    // A variant's second record replaces its first, so this task's lines are written again.
    if (!is_new) {
      store_->cut_back(kept_bytes);
    }
    for (const Record& one : std::span(records).subspan(is_new ? records.size() - 1 : kept)) {
      store_->append(one);
    }
  };
  const int earlier_troubles = summary_.troubles();
  const auto on_trouble = [&](const std::string& trouble) {
    progress.say(trouble);
    summary_.add_trouble();
  };
  scheduler_->run(rest, report, on_trouble);
  if (!options_.race) {
    return;
  }
  // Idle workers would keep their memory, and their threads might spin.
  scheduler_ = std::make_unique<Scheduler>(options_.timeout);
  progress.begin("racing " + problem);
  Race(*options_.race, options_.timeout, (agenda_.records() + 1) / 2, on_trouble)
      .run(task, records);
  for (Record& record : std::span(records).subspan(kept)) {
    complete(task, record);
    // What is left out after a trouble, --resume races again.
    if (summary_.troubles() == earlier_troubles ||
        (record.is_failure() && without_build(record.key.variant, new_build))) {
      store_->append(record);
    }
  }
}

void Recorder::note_if_too_large(const CaseTask& task, const std::vector<Record>& records) {
  const auto declines = [](const Record& record) { return record.status == Status::unsupported; };
  // This is how `shortage` words its refusal.
  const auto lacking = std::ranges::find_if(records, [](const Record& record) {
    return record.reason.find(" of host memory, and ") != std::string::npos;
  });
  if (!too_large_ && !task.is_from_preset && lacking != records.end() &&
      std::ranges::all_of(records, declines)) {
    too_large_ = fmt::format("{} in {} cannot fit: for {}, {}", task.key, task.precision,
                             lacking->key.variant, lacking->reason);
  }
}

const Summary* Recorder::record() {
  const std::filesystem::path out = options_.out;
  check_division(shard_, out);
  for (const std::string& warning : agenda_.warnings()) {
    complain("warning: " + warning);
  }
  store_ =
      std::make_unique<Store>(shard_.from_launcher ? out / shard_.name() : out, options_.resume);
  const std::filesystem::path out_to_resume = out.empty() ? store_->folder() : out;
  prepare_for_interruption(out_to_resume);
  const Strings copies = inputs_.copy_into(store_->folder());
  agenda_.read_inputs_from(copies);

  Json context = open_context(copies);
  const auto finished = store_->recover();
  const bool has_work = finished.size() < agenda_.records();
  if (!finished.empty()) {
    complain(fmt::format("keeping {} of {} records from the run that began at {}", finished.size(),
                         agenda_.records(), plain_text(member(context, "started"))));
  }
  if (has_work) {
    context["finished"] = nullptr;
  }
  store_->write_context(context);
  scheduler_ = std::make_unique<Scheduler>(options_.timeout);
  Progress progress(options_.quiet, agenda_.records(), finished.size());
  // A race has no use for floors.
  if (options_.timed && !options_.race && has_work && member(context, "ceilings").empty()) {
    progress.begin("measuring the ceilings");
    context["ceilings"] = measure_ceilings(*scheduler_, agenda_, options_.threads);
    store_->write_context(context);
  }
  const auto ceilings = context.value("ceilings", std::map<std::string, Numbers>{});

  std::size_t skipped = 0;
  agenda_.for_each_task([&](CaseTask task) {
    if (options_.max_failures && summary_.failures() >= *options_.max_failures) {
      skipped += task.entries.size();
      return;
    }
    std::vector<Record> records;
    for (const Entry& entry : task.entries) {
      const auto found = finished.find({task.suite, task.key, task.precision, entry.label});
      if (found != finished.end()) {
        records.push_back(read_record(Json::parse(found->second)));
      }
    }
    task.run.folder = store_->folder();
    task.run.ceilings = ceilings;
    record_task(task, records, progress);
    note_if_too_large(task, records);
    summary_.add(std::move(records));
  });
  scheduler_.reset();

  if (summary_.troubles() > 0) {
    request_.missing.push_back(fmt::format(
        "the referee could not judge {} of {} records, which is no variant's fault. To try them "
        "again, repeat the command with --resume and --out '{}'",
        summary_.troubles(), agenda_.records(), out_to_resume.string()));
  }
  if (skipped > 0) {
    request_.missing.push_back(fmt::format(
        "--max-failures left out {} of {} records. To go on, repeat the command without it, with "
        "--resume and --out '{}'",
        skipped, agenda_.records(), out_to_resume.string()));
  } else if (summary_.troubles() == 0 && member(context, "finished").is_null()) {
    context["finished"] = utc_now("%FT%TZ");
    store_->write_context(context);
  }
  if (agenda_.records() == 0) {
    print(fmt::format("Shard {}/{} has nothing to do.\n", shard_.index, shard_.count));
    return nullptr;
  }
  return &summary_;
}

std::string Recorder::own_document(const std::string& file) const {
  std::filesystem::path path = file;
  if (shard_.from_launcher && !file.empty() && file != standard_stream) {
    path.replace_extension(shard_.name() + path.extension().string());
  }
  return path;
}

ExitCode Recorder::finish(ExitCode verdict, bool has_judged) const {
  // mpirun ends every rank as soon as one exits with a failure.
  if (store_ && shard_.from_launcher &&
      (verdict != ExitCode::success || !missing().empty() || too_large_)) {
    // Ranks wait for each other's locks.
    store_->release();
    wait_for_other_shards(shard_, options_.out);
    if (verdict == ExitCode::nothing_judged && !has_judged && has_judged_anything(options_.out)) {
      verdict = ExitCode::success;
    }
  }
  if (too_large_) {
    complain(*too_large_);
    verdict = verdict == ExitCode::failure ? verdict : ExitCode::usage;
  }
  // A race that was run has said why it could not tell.
  const bool has_explained = options_.race && store_ && missing().empty();
  return has_explained ? verdict : conclude(verdict, missing());
}

}  // namespace fftarena
