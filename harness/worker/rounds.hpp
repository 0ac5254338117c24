#pragma once

// What the rounds of a record's samples say about its time: whether it stands, and how exact it is.

#include <optional>
#include <string>
#include <vector>

namespace fftarena {

/// Samples that were taken in one go, and the machine's load meanwhile.
struct Round {
  std::vector<double> samples;
  /// The share of its duration for which threads waited for a core, added up over them.
  double wait = 0;
  double duration = 1;
  /// `host_pace` after it.
  double pace = 0;
  /// Whether the host's threads can hold up the clock.
  bool depends_on_host = true;
  /// Any disturbance but the waiting, in a user's words.
  std::optional<std::string> trouble = {};

  [[nodiscard]] bool has_waited() const;
  [[nodiscard]] bool is_disturbed() const { return trouble || has_waited(); }
  /// A score for choosing between a round and its retake; the lower wins.
  [[nodiscard]] double disturbance() const;
};

struct Appraisal {
  /// As the record's fields.
  std::optional<std::string> unreliable;
  double uncertainty = 0;
  /// Whether it is unreliable for its threads' waiting.
  bool has_waited = false;
  /// Set if the threads waited for cores on an otherwise idle machine, and so for each other. It is
  /// the share of the time that they waited.
  std::optional<double> own_waiting;
};

/// All samples, in order.
std::vector<double> samples_of(const std::vector<Round>& rounds);

/// There is one round or more.
Appraisal appraise(const std::vector<Round>& rounds, bool is_otherwise_idle);

}  // namespace fftarena
