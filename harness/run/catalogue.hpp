#pragma once

#include <memory>
#include <string>
#include <vector>

#include <fftarena/suite.hpp>

#include "harness/run/options.hpp"
#include "harness/run/plugins.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// `reason` says why it is unavailable; else it is empty.
struct KnownSuite {
  std::string name;
  std::string module;
  std::shared_ptr<const Suite> suite;
  std::string reason;
};

/// Everything that this installation and the user's additions offer on this machine.
struct Catalogue {
  std::vector<KnownSuite> suites;
  std::vector<KnownDevice> devices;
  std::vector<KnownVariant> variants;
  std::vector<Plugin> plugins;

  /// Null if there is none of that name.
  [[nodiscard]] const KnownDevice* device(const std::string& name) const;
  /// It must be there.
  [[nodiscard]] const KnownVariant& variant(const std::string& suite,
                                            const std::string& name) const;
};

/// The installed suites. The parent loads these itself, since it checks cases before anything runs.
std::vector<KnownSuite> installed_suites();

/// Has a worker load every module, so that none can harm this process. An installed module or a
/// library that fails is listed as unavailable; a plug-in that fails is a UsageError.
/// A built-in variant that needs a worker of its own to be described, as those in Python do, is
/// left out where the options cannot choose it.
Catalogue survey(const RunOptions& options);

/// As `list --json` prints it and context.json holds it.
Json catalogue_json(const Catalogue& catalogue);

}  // namespace fftarena
