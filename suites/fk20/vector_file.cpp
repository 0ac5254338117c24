#include "suites/fk20/vector_file.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>
#include <fftarena/table.hpp>
#include <fftarena/text.hpp>

#include "reference/fk20/answers.hpp"
#include "suites/fk20/text_file.hpp"
#include "suites/fk20/yaml_file.hpp"

namespace fftarena::fk20 {
namespace {

using namespace reference::fk20;

constexpr Size max_list = 65536;

/// A value of the file, with its name, such as cells[3].
class Value {
 public:
  Value(const std::string& path, std::string name, const YamlNode& node)
      : path_(&path), name_(std::move(name)), node_(&node) {}

  [[noreturn]] void fail(const std::string& cause) const {
    fail_at_line(*path_, node_->line, name_ + " " + cause);
  }

  [[nodiscard]] bool is_word(std::initializer_list<std::string_view> words) const {
    return node_->kind == YamlNode::Kind::scalar &&
           std::ranges::count(words, lower_case(node_->text)) > 0;
  }

  [[nodiscard]] std::map<std::string, Value> fields(const std::vector<std::string>& known) const {
    expect(YamlNode::Kind::map, fmt::format("a map with the keys {}", fmt::join(known, ", ")));
    std::map<std::string, Value> found;
    for (std::size_t i = 0; i < node_->items.size(); i += 2) {
      const std::string& key = node_->items[i]->text;
      const Value place(*path_, name_, *node_->items[i]);
      if (std::ranges::count(known, key) == 0) {
        place.fail(fmt::format("has the key '{:.40}', which is not one of {}", printable(key),
                               fmt::join(known, ", ")));
      }
      if (!found.try_emplace(key, *path_, key, *node_->items[i + 1]).second) {
        place.fail(fmt::format("has {} twice", key));
      }
    }
    return found;
  }

  [[nodiscard]] std::vector<Value> list(Size min, Size max, const std::string& rule) const {
    expect(YamlNode::Kind::list, "a list");
    if (const Size size = std::ssize(node_->items); size < min || size > max) {
      fail(fmt::format("has a length of {}, and {}", size, rule));
    }
    std::vector<Value> items;
    items.reserve(node_->items.size());
    for (const auto& item : node_->items) {
      items.emplace_back(*path_, fmt::format("{}[{}]", name_, items.size()), *item);
    }
    return items;
  }

  [[nodiscard]] std::uint64_t cell_index() const {
    const std::string& text = node_->text;
    std::uint64_t index = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
    if (error != std::errc() || end != text.data() + text.size() || index >= blob::proofs) {
      fail("is not a whole number from 0 to 127");
    }
    return index;
  }

  void read_elements(std::span<std::uint8_t> bytes) const {
    read_hex(bytes);
    for (Size i = 0; i < std::ssize(bytes) / scalar_bytes; ++i) {
      if (!Scalar::is_below_r(element_at(bytes, i))) {
        fail(fmt::format("has an element {} that is not below the modulus r", i));
      }
    }
  }

  [[nodiscard]] CellBytes cell() const {
    CellBytes bytes;
    read_elements(bytes);
    return bytes;
  }

  [[nodiscard]] G1Bytes point() const {
    G1Bytes bytes;
    read_hex(bytes);
    blst_p1_affine point;
    if (const char* fault = decompress(bytes, point)) {
      fail(fault);
    }
    return bytes;
  }

 private:
  void expect(YamlNode::Kind kind, const std::string& what) const {
    if (node_->kind != kind) {
      fail("is not " + what);
    }
  }

  void read_hex(std::span<std::uint8_t> bytes) const {
    expect(YamlNode::Kind::scalar, "a string of hex digits");
    std::string digits = node_->text;
    // A long value may be folded over several lines.
    std::erase_if(digits, [](char letter) { return letter == ' ' || letter == '\n'; });
    digits.erase(0, digits.starts_with("0x") || digits.starts_with("0X") ? 2 : 0);
    if (const auto stray = std::ranges::find(digits, -1, hex_value); stray != digits.end()) {
      fail(fmt::format("has a letter that is no hex digit, after {} that are",
                       stray - digits.begin()));
    }
    if (digits.size() != 2 * bytes.size()) {
      fail(fmt::format("has {} bytes, and must have {}", 0.5 * static_cast<double>(digits.size()),
                       bytes.size()));
    }
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = hex_value(digits[2 * i]) << 4 | hex_value(digits[2 * i + 1]);
    }
  }

  const std::string* path_;
  std::string name_;
  const YamlNode* node_;
};

template <class Item>
std::vector<Item> each(const std::vector<Value>& values, Item (Value::*read)() const) {
  std::vector<Item> items(values.size());
  std::ranges::transform(values, items.begin(), read);
  return items;
}

using Fields = std::map<std::string, Value>;

/// The lists that go with the cells have their length.
std::vector<Value> list_beside(const Fields& input, const char* name, const Batch& batch) {
  return input.at(name).list(batch.size(), batch.size(), fmt::format("cells has {}", batch.size()));
}

void read_recovery(const Fields& input, VectorFile& file) {
  Batch& batch = file.batch;
  const Value& cells = input.at("cells");
  batch.cells =
      each(cells.list(blob::proofs / 2, blob::proofs, "recovery takes 64 to 128"), &Value::cell);
  const auto indices = list_beside(input, "cell_indices", batch);
  batch.cell_indices = each(indices, &Value::cell_index);
  std::vector<Cell> given;
  for (Size i = 0; i < batch.size(); ++i) {
    if (i > 0 && batch.cell_indices[i] <= batch.cell_indices[i - 1]) {
      indices[i].fail(fmt::format("is {}, after {}; the indices must strictly ascend",
                                  batch.cell_indices[i], batch.cell_indices[i - 1]));
    }
    given.push_back({static_cast<Index>(batch.cell_indices[i]), elements_of(batch.cells[i])});
  }
  const BlobCode code;
  const Scalars all = code.cells(code.recovered(given));
  for (Size i = 0; i < batch.size(); ++i) {
    const auto recovered = std::span(all).subspan(given[i].index * blob::cell, blob::cell);
    if (!std::ranges::equal(given[i].values, recovered)) {
      cells.fail(fmt::format("are not those of one blob: cells[{}] contradicts the first 64", i));
    }
  }
  file.blob.resize(blob::bytes);
  write_elements(std::span(all).first(blob::elements), file.blob.data());
}

void read_batch(const Fields& input, Batch& batch) {
  batch.cells = each(input.at("cells").list(0, max_list, fmt::format("the limit is {}", max_list)),
                     &Value::cell);
  batch.cell_indices = each(list_beside(input, "cell_indices", batch), &Value::cell_index);
  batch.commitments = each(list_beside(input, "commitments", batch), &Value::point);
  batch.proofs = each(list_beside(input, "proofs", batch), &Value::point);
}

void read_input(const Value& value, VectorFile& file) {
  const Fields input = value.fields({"blob", "commitments", "cell_indices", "cells", "proofs"});
  std::vector<std::string> keys;
  for (const auto& [key, field] : input) {
    keys.push_back(key);
  }
  using Keys = std::vector<std::string>;
  if (keys == Keys{"blob"}) {
    file.blob.resize(blob::bytes);
    input.at("blob").read_elements(file.blob);
  } else if (keys == Keys{"cell_indices", "cells"}) {
    file.operation = Operation::recover;
    read_recovery(input, file);
  } else if (keys == Keys{"cell_indices", "cells", "commitments", "proofs"}) {
    file.operation = Operation::verify;
    read_batch(input, file.batch);
  } else {
    value.fail(
        "must have a blob alone; or cell_indices and cells; or those two, commitments and proofs");
  }
}

void read_output(const Value& output, VectorFile& file) {
  if (output.is_word({"null", "~", ""})) {
    output.fail("is null, which says that the input is invalid, but the input is valid");
  }
  if (file.operation == Operation::verify) {
    if (!output.is_word({"true", "false"})) {
      output.fail("is not true or false");
    }
    file.holds = output.is_word({"true"});
    return;
  }
  const auto parts = output.list(2, 2, "must have the cells and the proofs");
  const auto all = [](const Value& part) {
    return part.list(blob::proofs, blob::proofs, "must have 128");
  };
  Batch& expected = file.output.emplace();
  expected.cells = each(all(parts[0]), &Value::cell);
  expected.proofs = each(all(parts[1]), &Value::point);
}

}  // namespace

bool is_vector_file(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  return extension == ".yaml" || extension == ".yml";
}

VectorFile read_vectors(const std::string& path) {
  const auto document = read_yaml(path);
  const Value root(path, "the file", *document);
  const Fields fields = root.fields({"input", "output"});
  if (!fields.contains("input")) {
    root.fail("has no input");
  }
  VectorFile file{.path = path};
  read_input(fields.at("input"), file);
  if (fields.contains("output")) {
    read_output(fields.at("output"), file);
  }
  return file;
}

std::string vector_text(const Batch& batch, std::optional<bool> holds) {
  std::string text =
      fmt::format("input:\n  cell_indices: [{}]\n", fmt::join(batch.cell_indices, ", "));
  const auto add = [&](const char* name, const auto& values) {
    text += fmt::format("  {}:{}\n", name, values.empty() ? " []" : "");
    for (const auto& value : values) {
      text += fmt::format("  - '0x{:02x}'\n", fmt::join(value, ""));
    }
  };
  add("commitments", batch.commitments);
  add("cells", batch.cells);
  add("proofs", batch.proofs);
  return text + fmt::format("output: {}\n", holds ? fmt::to_string(*holds) : "null");
}

}  // namespace fftarena::fk20
