#pragma once

// From the names in a request to the objects in a module. Each function loads what it needs, so a
// worker that runs only host variants never touches a driver.

#include <fftarena/module.hpp>
#include <fftarena/suite.hpp>

#include "harness/worker/protocol.hpp"

namespace fftarena {

/// As `load_module`, but it takes a Python file too.
Registry load_variants(const std::string& module);

const Suite& find_suite(const std::string& name, const std::string& module);

const VariantBase& find_variant(const std::string& suite, const Entry& entry);

/// How loading a variant changed the floating-point state, as a library that is linked with
/// -ffast-math does. `find_variant` has restored it.
std::optional<std::string> float_change_at_loading(const Entry& entry);

/// Opens a device once for each process. An empty name, the host's, gives null.
Device* open_device(const std::string& name, const std::string& module);

}  // namespace fftarena
