#pragma once

// A worker for Python variants is a Python process, which loads this program's library and calls
// fftarena_serve_python. The package's module _worker.py is the other side.

#include <stdexcept>
#include <string>
#include <vector>

#include <fftarena/module.hpp>

namespace fftarena {

struct PythonFile {
  Registry registry;
  /// The files that it has imported from its own folder, itself included.
  std::vector<std::string> sources;
};

/// Runs the file once in each process. Throws with the cause.
const PythonFile& load_python_file(const std::string& file);

/// A Python function may return new arrays. Once the clock has stopped, this copies them to the
/// outputs, or queues that on the stream. It is not in the public interface of plans, where it
/// would be a place to work off the clock.
void deliver_python_results();

}  // namespace fftarena
