#include "harness/core/text_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/byte_files.hpp>
#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

#include "harness/core/console.hpp"
#include "harness/core/system.hpp"

namespace fftarena {

std::string read_text_file(const std::string& file, const char* contents) {
  const std::string subject = fmt::format("{} from '{}'", contents, file);
  std::string text = decode_text(read_raw_bytes(file, 4 * mebibyte, subject));
  if (text.find('\0') != std::string::npos) {
    throw UsageError("cannot read " + subject +
                     ": it is not text in UTF-8. An array goes to --input");
  }
  return text;
}

std::vector<TextLine> read_lines(const std::string& file, const char* contents) {
  const std::string text = read_text_file(file, contents);
  std::vector<TextLine> lines;
  std::string_view rest = text;
  for (int number = 1; !rest.empty(); ++number) {
    std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
    // Files that were joined have a byte order mark in the middle.
    constexpr std::string_view mark = "\xef\xbb\xbf";
    line = trim(line.substr(line.starts_with(mark) ? mark.size() : 0));
    if (!line.empty()) {
      lines.push_back({std::string(line), fmt::format("{}, line {}", file, number)});
    }
  }
  return lines;
}

void check_length(std::string_view text, const std::string& subject) {
  if (text.size() > max_text_length) {
    throw UsageError(fmt::format("{} is longer than {} characters", subject, max_text_length));
  }
}

void check_document_path(const std::filesystem::path& path) {
  std::error_code ignored;
  for (const auto& name : {path.filename(), weakly_canonical(path, ignored).filename()}) {
    if (name == "results.jsonl" || name == "context.json") {
      throw UsageError(fmt::format("'{}' is the name of a run's own file", path.string()));
    }
  }
  if (path != standard_stream && (!path.has_filename() || is_directory(path, ignored))) {
    throw UsageError(fmt::format("'{}' is a folder, and a file is needed", path.string()));
  }
}

void write_document(const std::filesystem::path& path,
                    const std::function<void(const TextSink&)>& fill) {
  if (path == standard_stream) {
    fill(write_to_standard_output);
    return;
  }
  check_document_path(path);
  const auto write = [&](const Descriptor& file) {
    fill([&](std::string_view text) { file.write(text, path.string()); });
  };
  std::error_code ignored;
  create_directories(path.parent_path(), ignored);
  const auto status = symlink_status(path, ignored);
  if (!exists(status) || is_regular_file(status)) {
    write_whole_file(path, write);
    return;
  }
  // What /dev/stdout leads to may be a file that holds our own output already.
  const bool is_stream = path.string().starts_with("/dev/");
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (is_stream ? O_APPEND : O_TRUNC), 0666));
  if (file.get() < 0) {
    throw_errno("cannot write " + path.string());
  }
  write(file);
}

void write_document(const std::filesystem::path& path, std::string_view text) {
  write_document(path, [&](const TextSink& write) { write(text); });
}

}  // namespace fftarena
