#include "harness/run/agenda.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include <fftarena/memory.hpp>

namespace fftarena {
namespace {

std::size_t hash_of(const Case& problem) {
  return std::hash<std::string>{}(problem.key + ' ' + to_string(problem.precision));
}

std::size_t case_hash(const CaseTask& task, const Case& problem) {
  return std::hash<std::string>{}(task.suite + ' ' + problem.key);
}

const std::string& spelling_of(const Case& problem) {
  return problem.spelling.empty() ? problem.key : problem.spelling;
}

/// A run has one record for a key, so two cases with that key must mean the same files.
void check_one_meaning(Strings& spellings, const Case& problem) {
  const std::string& first = spellings.emplace(problem.key, spelling_of(problem)).first->second;
  if (first != spelling_of(problem)) {
    throw UsageError(fmt::format(
        "'{}' and '{}' are both the case {}, but order the axes of their files differently; give "
        "each a run of its own",
        first, spelling_of(problem), problem.key));
  }
}

}  // namespace

std::vector<Case> Agenda::resolve(const AgendaItem& item, const std::string& text) const {
  const TaskTemplate& prototype = *item.prototype;
  const RunSettings& run = prototype.task.run;
  auto cases = prototype.suite->resolve(
      text, prototype.precisions.empty() ? item.precisions : prototype.precisions,
      {input_copies_.empty() ? run.inputs : input_copies_, Settings(run.suite_options), run.seed});
  std::erase_if(cases, [&](const Case& problem) {
    return !item.precisions.empty() && std::ranges::count(item.precisions, problem.precision) == 0;
  });
  for (const Case& problem : cases) {
    // A preset's case that is too large is recorded as unsupported instead.
    if (!item.from_preset && problem.host_bytes > total_host_bytes()) {
      throw UsageError(fmt::format("{} in {} cannot fit: it needs {} of memory, and there is {}",
                                   problem.key, to_string(problem.precision),
                                   format_bytes(problem.host_bytes),
                                   format_bytes(total_host_bytes())));
    }
  }
  return cases;
}

Agenda::Agenda(const std::vector<AgendaItem>& items, Shard shard) : shard_(shard) {
  std::vector<std::size_t> hashes;
  Strings spellings;
  for (const AgendaItem& item : items) {
    try {
      Resolved resolved{item, item.prototype->suite->sweep(item.text), {}};
      if (resolved.sweep) {
        // The last case is the likeliest not to fit, so a long sweep is refused at once.
        std::ignore = resolve(item, resolved.sweep->at(resolved.sweep->count - 1));
      } else {
        resolved.cases = resolve(item, item.text);
      }
      for_each_case(resolved, [&](const Resolved& /*resolved*/, const Case& problem) {
        const CaseTask& task = item.prototype->task;
        hashes.push_back(hash_of(problem));
        cases_digest_.add(task.suite + ' ' + spelling_of(problem) + ' ' +
                          to_string(problem.precision));
        warnings_.insert(problem.warnings.begin(), problem.warnings.end());
        if (!task.run.inputs.empty() || task.run.save_output) {
          check_one_meaning(spellings, problem);
        }
        has_work_anywhere_ = has_work_anywhere_ || !task.entries.empty();
        // Whatever variants a node has, so that all nodes deal alike.
        if (shard_.count > 1) {
          shard_of_.try_emplace(case_hash(task, problem), shard_of_.size() % shard_.count);
        }
      });
      resolved_.push_back(std::move(resolved));
    } catch (const UsageError& error) {
      throw UsageError((item.origin.empty() ? "" : item.origin + ": ") + error.what());
    }
  }
  std::ranges::sort(hashes);
  for (std::size_t i = 1; i < hashes.size(); ++i) {
    if (hashes[i] == hashes[i - 1]) {
      repeated_.push_back(hashes[i]);
    }
  }
  for_each_task([&](const CaseTask& task) {
    records_ += task.entries.size();
    add_to_suite_task(task);
    for (const Entry& entry : task.entries) {
      records_digest_.add(task.suite + ' ' + task.key + ' ' + task.precision + ' ' + entry.label);
    }
  });
}

void Agenda::for_each_case(const Resolved& resolved, const CaseVisit& visit) const {
  for (const Case& problem : resolved.cases) {
    visit(resolved, problem);
  }
  for (Size index = 0; resolved.sweep && index < resolved.sweep->count; ++index) {
    for (const Case& problem : resolve(resolved.item, resolved.sweep->at(index))) {
      visit(resolved, problem);
    }
  }
}

void Agenda::for_each_task(const std::function<void(CaseTask task)>& visit) const {
  std::set<std::array<std::string, 4>> seen;
  const auto make_task = [&](const Resolved& resolved, const Case& problem) {
    if (shard_.count > 1 &&
        shard_of_.at(case_hash(resolved.item.prototype->task, problem)) != shard_.index) {
      return;
    }
    CaseTask task = resolved.item.prototype->task;
    task.key = problem.key;
    task.spelling = spelling_of(problem);
    task.precision = to_string(problem.precision);
    task.audit = task.audit || (resolved.sweep && !resolved.item.from_preset);
    task.is_from_preset = resolved.item.from_preset;
    task.run.input_copies = input_copies_;
    if (const int threads = resolved.item.threads; threads > 0 && threads != task.run.threads) {
      task.run.threads = threads;
      task.run.has_preset_threads = true;
    }
    if (std::ranges::binary_search(repeated_, hash_of(problem))) {
      std::erase_if(task.entries, [&](const Entry& entry) {
        return !seen.insert({task.suite, task.key, task.precision, entry.label}).second;
      });
    }
    if (!task.entries.empty()) {
      visit(std::move(task));
    }
  };
  for (const Resolved& resolved : resolved_) {
    for_each_case(resolved, make_task);
  }
}

void Agenda::add_to_suite_task(const CaseTask& task) {
  auto suite_task = std::ranges::find(suite_tasks_, task.suite, &CaseTask::suite);
  if (suite_task == suite_tasks_.end()) {
    suite_task = suite_tasks_.insert(suite_task, task);
    suite_task->key.clear();
  }
  for (const Entry& entry : task.entries) {
    if (std::ranges::count(suite_task->entries, entry.label, &Entry::label) == 0) {
      suite_task->entries.push_back(entry);
    }
  }
}

}  // namespace fftarena
