#pragma once

#include <memory>
#include <optional>
#include <string>

#include <fftarena/fk20/problem.hpp>

#include "reference/fk20/pairings.hpp"
#include "suites/fk20/setup_file.hpp"

namespace fftarena::fk20 {

/// A setup, with what the judge knows of it: its powers, and the secret of the built-in one.
struct KnownSetup {
  Setup for_variants;
  std::optional<reference::fk20::Scalar> secret;
  reference::fk20::Powers powers;
};

/// From a secret that anyone can read in the source.
std::shared_ptr<const KnownSetup> insecure_setup(const Problem& problem);

/// In the format of Ethereum's trusted_setup.txt or trusted_setup_4096.json. Throws UsageError.
KnownSetup parse_setup(const std::string& path);

/// The same, but a process reads and checks each file once.
std::shared_ptr<const KnownSetup> read_setup(const std::string& path);

}  // namespace fftarena::fk20
