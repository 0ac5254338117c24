#include "harness/compare/pages.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/table.hpp>

#include "harness/core/installation.hpp"
#include "harness/core/text_file.hpp"
#include "harness/results/junit.hpp"
#include "harness/results/markup.hpp"

namespace fftarena {
namespace {

constexpr std::size_t max_listed = 50;
/// Keeps the page small enough for a browser.
constexpr std::size_t max_html_rows = 5000;
constexpr std::size_t max_markdown_cell = 200;

constexpr const char* no_regression = "No regression";

struct Cell {
  std::string text;
  /// What a number sorts by.
  std::optional<double> value = std::nullopt;
};

struct Columns {
  std::vector<std::string> headings{"change",   "suite",     "case",      "precision",
                                    "variant",  "old error", "new error", "old time",
                                    "new time", "ratio",     "detail"};
  std::string alignment = "<<<<<>>>>><";
  bool has_interval;

  explicit Columns(const Comparison& comparison) : has_interval(comparison.is_race) {
    if (has_interval) {
      headings.insert(headings.end() - 1, "interval");
      alignment.insert(alignment.end() - 1, '>');
    }
  }
};

std::vector<Cell> cells_of(const Difference& difference, const Columns& columns) {
  const auto& [key, base, next, change, detail, ratio, interval] = difference;
  const auto error = [](const std::optional<Record>& record) {
    const auto l2 = record ? record->l2() : std::nullopt;
    return Cell{l2 ? fmt::format("{:.1e}", *l2) : "-", l2};
  };
  const auto time = [](const std::optional<Record>& record) {
    const auto seconds = record ? record->execute() : std::nullopt;
    return Cell{seconds ? format_seconds(*seconds) : "-", seconds};
  };
  std::vector<Cell> cells{
      {to_string(change), static_cast<double>(change)},
      {key.suite},
      {key.case_key},
      {key.precision},
      {key.variant},
      error(base),
      error(next),
      time(base),
      time(next),
      ratio ? Cell{fmt::format("{:.{}f}", *ratio, columns.has_interval ? 3 : 2), ratio} : Cell{"-"},
      {detail}};
  if (columns.has_interval) {
    cells.insert(
        cells.end() - 1,
        {interval ? fmt::format("{:.3f} to {:.3f}", interval->first, interval->second) : "-"});
  }
  return cells;
}

std::string verdict(const Comparison& comparison) {
  if (const int count = comparison.regressions(); count > 0) {
    return fmt::format("{} regression{}", count, count == 1 ? "" : "s");
  }
  for (const std::string& text : {comparison.shortfall(), comparison.doubt()}) {
    if (!text.empty()) {
      return text;
    }
  }
  return no_regression;
}

std::string tally(const Comparison& comparison) {
  std::vector<std::string> counts;
  for (int i = 0; i <= static_cast<int>(Change::unchanged); ++i) {
    const auto change = static_cast<Change>(i);
    if (const int count = comparison.count(change); count > 0) {
      counts.push_back(fmt::format("{} {}", count, to_string(change)));
    }
  }
  return fmt::format("{} against the baseline {}: {}.", comparison.next_name, comparison.base_name,
                     counts.empty() ? "no records" : fmt::format("{}", fmt::join(counts, ", ")));
}

/// A race gives every ratio, so those that are unchanged count too.
std::span<const Difference> changed(const Comparison& comparison) {
  const int unchanged = comparison.is_race ? 0 : comparison.count(Change::unchanged);
  return std::span(comparison.differences).first(comparison.differences.size() - unchanged);
}

std::span<const Difference> listed(const Comparison& comparison) {
  return changed(comparison).first(std::min(max_listed, changed(comparison).size()));
}

/// The lines that follow a short list.
std::vector<std::string> afterword(const Comparison& comparison) {
  std::vector<std::string> lines = comparison.remarks;
  if (const auto more = changed(comparison).size() - listed(comparison).size(); more > 0) {
    lines.insert(
        lines.begin(),
        fmt::format("{} more differences are not listed here; --html and --junit hold more.",
                    more));
  }
  return lines;
}

std::string markdown_cell(std::string text) {
  if (text.size() > max_markdown_cell) {
    text.replace(max_markdown_cell, std::string::npos, "...");
  }
  return " " + markdown_text(text) + " |";
}

/// Rightwards for slower. It is full at a factor of two.
std::string ratio_bar(double ratio) {
  const double width = 50 * std::min(1.0, std::abs(std::log2(ratio)));
  return fmt::format(
      R"(<span class="bar"><span style="margin-left:{:.1f}%;width:{:.1f}%"></span></span>)",
      ratio < 1 ? 50 - width : 50, width);
}

std::string html_row(const Difference& difference, const Columns& columns) {
  const Change change = difference.change;
  const char* mood = change == Change::fixed || change == Change::faster ? "good" : "soft";
  const auto cells = cells_of(difference, columns);
  std::string row = "<tr>";
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto& [text, value] = cells[i];
    const char* kind = columns.alignment[i] == '>' ? "number" : "name";
    if (i == 0) {
      kind = is_regression(change) ? "name bad" : mood;
    } else if (i + 1 == cells.size()) {
      kind = "detail";
    }
    row += fmt::format(R"(<td class="{}"{}>{}{}</td>)", kind,
                       value ? fmt::format(R"( data-value="{}")", *value) : "", xml_text(text),
                       value && columns.headings[i] == "ratio" ? ratio_bar(*value) : "");
  }
  return row + "</tr>\n";
}

std::string html_table(const char* title, std::span<const Difference> differences,
                       const Columns& columns) {
  if (differences.empty()) {
    return "";
  }
  std::string text = fmt::format("<h2>{}</h2>\n", title);
  if (differences.size() > max_html_rows) {
    text +=
        fmt::format("<p class=\"notice\">These are the first {} of {}. --junit has them all.</p>\n",
                    max_html_rows, differences.size());
    differences = differences.first(max_html_rows);
  }
  text += "<div class=\"scroll\">\n<table class=\"lined sortable\">\n<thead><tr>";
  for (std::size_t i = 0; i < columns.alignment.size(); ++i) {
    text += fmt::format("<th{}>{}</th>", columns.alignment[i] == '>' ? " class=\"number\"" : "",
                        columns.headings[i]);
  }
  text += "</tr></thead>\n<tbody>\n";
  for (const Difference& difference : differences) {
    text += html_row(difference, columns);
  }
  return text + "</tbody>\n</table>\n</div>\n";
}

/// The reports' own style and script, so that the pages are alike.
std::string report_asset(const char* name) {
  return read_text_file(
      installation_root() / "share/fftarena/reports/fftarena_reports/templates" / name,
      "a part of the page");
}

}  // namespace

std::string terminal_text(const Comparison& comparison, bool quiet) {
  const Columns columns(comparison);
  Table table(columns.headings, columns.alignment);
  table.set_heading_columns(5);
  const auto rows = listed(comparison)
                        .first(quiet ? std::min<std::size_t>(max_listed, comparison.regressions())
                                     : listed(comparison).size());
  for (const Difference& difference : rows) {
    std::vector<std::string> row;
    std::ranges::transform(cells_of(difference, columns), std::back_inserter(row), &Cell::text);
    table.add(std::move(row));
  }
  std::string text = rows.empty() ? "" : table.text() + '\n';
  std::vector<std::string> lines;
  if (!quiet) {
    lines = afterword(comparison);
    lines.push_back(tally(comparison));
  }
  lines.push_back(verdict(comparison) + '.');
  for (const std::string& line : lines) {
    text += wrapped(printable(line), output_width());
  }
  return text;
}

std::string markdown_page(const Comparison& comparison) {
  const Columns columns(comparison);
  // The tally begins with a user's text, which at the start of a line could open a list.
  std::string text = fmt::format("### fftarena: {}\n\nThe run {}\n\n", verdict(comparison),
                                 markdown_text(tally(comparison)));
  if (!listed(comparison).empty()) {
    text += fmt::format("| {} |\n|", fmt::join(columns.headings, " | "));
    for (const char side : columns.alignment) {
      text += side == '>' ? "--:|" : "---|";
    }
    for (const Difference& difference : listed(comparison)) {
      text += "\n|";
      for (const Cell& cell : cells_of(difference, columns)) {
        text += markdown_cell(cell.text);
      }
    }
    text += "\n\n";
  }
  for (const std::string& line : afterword(comparison)) {
    text += "- " + markdown_text(line) + '\n';
  }
  return text;
}

std::string html_page(const Comparison& comparison) {
  std::string remarks;
  for (const std::string& remark : comparison.remarks) {
    remarks += "<p class=\"notice\">" + xml_text(remark) + "</p>\n";
  }
  const auto rows = changed(comparison);
  const Columns columns(comparison);
  return fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>fftarena: {0}</title>
<style>
{1}body {{ max-width: 96rem; }}
.detail {{ min-width: 9rem; }}
.bar {{ display: inline-block; width: 3rem; margin-left: 0.5rem; background: #f3f4f6; }}
.bar span {{ display: block; height: 0.7rem; min-width: 1px; background: var(--soft); }}
</style>
</head>
<body>
<h1 class="{2}">{0}</h1>
<p>{3}</p>
{4}{5}{6}<script>{7}</script>
</body>
</html>
)",
      verdict(comparison), report_asset("report.css"),
      verdict(comparison) == no_regression ? "good" : "bad", xml_text(tally(comparison)), remarks,
      html_table("Differences", rows, columns),
      html_table("Unchanged", std::span(comparison.differences).subspan(rows.size()), columns),
      report_asset("tables.js"));
}

std::string junit_page(const Comparison& comparison) {
  using Result = TestCase::Result;
  std::vector<TestCase> tests;
  for (const auto& [key, base, next, change, detail, ratio, interval] : comparison.differences) {
    Result result =
        next && next->is_ok() && change != Change::known ? Result::passed : Result::skipped;
    if (is_regression(change)) {
      result = Result::failed;
    }
    tests.push_back({key, result, detail.empty() ? "" : to_string(change) + (": " + detail),
                     next ? next->execute().value_or(0) : 0});
  }
  if (const std::string shortfall = comparison.shortfall(); !shortfall.empty()) {
    tests.push_back(command_failure(shortfall));
  }
  return junit_text(tests);
}

}  // namespace fftarena
