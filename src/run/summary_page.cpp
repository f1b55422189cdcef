#include "run/summary_page.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "report/html.h"

namespace fieldwalk::run {
namespace {

/// Those of every tool's summary.
const report::Glossary common_glossary{{"threads", "CPU threads"},
                                       {"device_memory", "Cap on device memory, in bytes"},
                                       {"read", "Reading"},
                                       {"compute", "Computing"},
                                       {"write", "Writing"},
                                       {"stages", "Stages of computing"},
                                       {"peak_device_bytes", "Peak device memory, in bytes"},
                                       {"peak_host_bytes", "Peak host memory, in bytes"},
                                       {"sent_bytes", "Bytes sent"}};

/// Lays a part of the summary out as rows of a label and a value. Each table within it gets a heading row.
class LabelledRows {
 public:
  LabelledRows(report::Glossary glossary, bool is_rounded) : glossary_(std::move(glossary)), is_rounded_(is_rounded) {
    glossary_.insert(common_glossary.begin(), common_glossary.end());
  }

  std::string label_of(const std::string& parent, const std::string& key) const {
    return report::label_of(glossary_, parent, key);
  }

  report::Page::Rows operator()(const Json& table, const std::string& parent = "",
                                const std::string& heading = "") const {
    report::Page::Rows rows, inner;
    for (const auto& [key, value] : table.items()) {
      const std::string label = label_of(parent, key);
      if (label.empty() || value.is_null() || (value.is_structured() && value.empty())) continue;
      const auto add_inner = [&, &own_key = key](const Json& part, const std::string& name) {
        std::ranges::move((*this)(part, own_key, heading.empty() ? name : fmt::format("{} / {}", heading, name)),
                          back_inserter(inner));
      };
      const std::size_t blank = label.find("{}");
      if (value.is_object() && blank == std::string::npos) {
        add_inner(value, label);
      } else if (value.is_structured() && value.front().is_object()) {
        int number = 0;
        for (const auto& [name, part] : value.items()) {
          const std::string own = value.is_object() ? name : std::to_string(++number);
          add_inner(part, blank == std::string::npos ? fmt::format("{} {}", label, own)
                                                     : std::string(label).replace(blank, 2, own));
        }
      } else {
        rows.push_back({label, text_of(value)});
      }
    }
    if (!rows.empty() && !heading.empty()) rows.insert(rows.begin(), std::vector{heading});
    std::ranges::move(inner, back_inserter(rows));
    return rows;
  }

  std::string text_of(const Json& value) const {
    if (value.is_string()) return value;
    if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
    if (value.is_null()) return "none";
    if (value.is_number_float())
      return is_rounded_ ? report::readable(value) : fmt::format("{:.12g}", value.get<double>());
    if (value.is_number()) return is_rounded_ ? report::readable(value) : value.dump();
    std::vector<std::string> parts;
    for (const Json& part : value) parts.push_back(text_of(part));
    return fmt::format("{}", fmt::join(parts, !value.empty() && value.front().is_array() ? "; " : ", "));
  }

 private:
  report::Glossary glossary_;
  bool is_rounded_;
};

void add_folded(report::Page& page, std::string title, const std::vector<std::string>& header,
                const report::Page::Rows& rows) {
  report::Page part(std::move(title));
  part.table(header, rows);
  page.fold(part);
}

void add_audit(report::Page& page, const Json& findings) {
  report::Page::Rows rows;
  for (const Json& finding : findings)
    rows.push_back({report::readable(finding["count"]), finding["what"], list_some(finding["cases"], 500)});
  page.heading("Data audit");
  page.table({"Count", "Finding", "Cases"}, rows);
}

void add_ranks(report::Page& page, const Json& ranks, const LabelledRows& labelled) {
  std::vector<std::string> header;
  for (const auto& column : ranks[0].items()) header.push_back(labelled.label_of("each_rank", column.key()));
  report::Page::Rows rows;
  for (const Json& rank : ranks) {
    std::vector<std::string>& cells = rows.emplace_back();
    for (const Json& figure : rank) cells.push_back(labelled.text_of(figure));
  }
  add_folded(page, "Ranks", header, rows);
}

/// A report opens with its result and its warnings.
report::Page with_opening(const report::Page& pictures, const std::vector<std::string>& warnings) {
  report::Page page(pictures.title());
  if (!pictures.lead().empty()) page.paragraph(pictures.lead());
  for (const std::string& warning : warnings) page.alert("Warning: " + warning);
  if (warnings.empty()) page.paragraph("There are no warnings.");
  page.append(pictures);
  return page;
}

}  // namespace

std::string report_of(const report::Page& pictures, const std::vector<std::string>& warnings) {
  return with_opening(pictures, warnings).html();
}

std::string report_of(const Json& summary, const report::Page& pictures) {
  report::Page page = with_opening(pictures, summary["warnings"]);
  if (summary.contains("audit")) add_audit(page, summary["audit"]);

  const LabelledRows rounded(pictures.glossary(), true);
  add_folded(page, "All results", {}, rounded(summary["results"], "results"));
  add_folded(page, "Settings", {}, LabelledRows(pictures.glossary(), false)(summary["settings"]));
  if (summary.contains("sha256")) {
    report::Page::Rows rows;
    for (const auto& [file, checksum] : summary["sha256"].items()) rows.push_back({file, checksum});
    add_folded(page, "Inputs", {"File", "SHA-256"}, rows);
  }
  if (summary.contains("each_rank")) add_ranks(page, summary["each_rank"], rounded);
  add_folded(page, "Times, in seconds", {}, rounded(summary["seconds"]));
  page.footer(fmt::format("fieldwalk {} on {}: {}", FIELDWALK_VERSION, summary["device"].get<std::string>(),
                          fmt::join(summary["command"].get<std::vector<std::string>>(), " ")));
  return page.html();
}

std::string line_of(const Json& rank) {
  std::vector<std::string> figures;
  for (const auto& [key, value] : rank.items())
    figures.push_back(fmt::format("{} {}", spaced(key), LabelledRows({}, true).text_of(value)));
  return fmt::format("{}", fmt::join(figures, "; "));
}

}  // namespace fieldwalk::run
