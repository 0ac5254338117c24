#pragma once

// The standard streams. Failing to write to them never stops a command, which may have hours of
// results still to store.

#include <optional>
#include <string>
#include <string_view>

namespace fftarena {

/// Call it first. The next file to be opened would otherwise get a closed stream's descriptor.
void prepare_standard_streams();

/// For a document whose name is `-`. From then on, `print` goes to standard error.
void reserve_standard_output();
void write_to_standard_output(std::string_view text);

/// A command's own output.
void print(std::string_view text);
void print_to_standard_error(std::string_view text);

/// One line on standard error.
void complain(const std::string& message);

/// Why standard output lost some text. A pipe that its reader closed, as `head` does, is fine.
std::optional<std::string> standard_output_failure();

}  // namespace fftarena
