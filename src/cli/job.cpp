#include "cli/job.h"

#include <omp.h>

#include "base/text.h"
#include "report/html.h"

namespace fieldwalk::cli {
namespace {

constexpr int summary_format = 1;

/// A row for each value, named by the way to it.
void add_rows(report::Page::Rows& rows, const std::string& name, const Json& value, bool is_rounded) {
  if (value.is_object()) {
    for (const auto& [key, part] : value.items())
      add_rows(rows, name.empty() ? key : fmt::format("{}.{}", name, key), part, is_rounded);
  } else if (value.is_array() && !value.empty() && value[0].is_object()) {
    for (std::size_t i = 0; i < value.size(); ++i) add_rows(rows, fmt::format("{}[{}]", name, i), value[i], is_rounded);
  } else if (value.is_string()) {
    rows.push_back({name, value});
  } else if (!value.is_null()) {
    rows.push_back({name, value.is_number() && is_rounded ? report::readable(value) : value.dump()});
  }
}

void add_table(report::Page& page, std::string_view heading, const Json& values, bool is_rounded) {
  report::Page::Rows rows;
  add_rows(rows, "", values, is_rounded);
  page.heading(heading);
  page.table({}, rows);
}

void add_audit(report::Page& page, const Json& findings) {
  report::Page::Rows rows;
  for (const Json& finding : findings)
    rows.push_back({report::readable(finding["count"]), finding["what"], list_some(finding["cases"], 500)});
  page.heading("Data audit");
  page.table({"count", "what", "which"}, rows);
}

std::string report_of(const Json& summary, const report::Page& pictures) {
  report::Page page(pictures.title());
  std::string command;
  for (const Json& word : summary["command"]) command += word.get<std::string>() + ' ';
  page.paragraph(command);
  page.paragraph(fmt::format("fieldwalk {} on {}", FIELDWALK_VERSION, summary["device"].get<std::string>()));
  if (!summary["warnings"].empty()) {
    page.heading("Warnings");
    page.list(summary["warnings"]);
  }
  page.append(pictures);
  if (summary.contains("audit")) add_audit(page, summary["audit"]);
  if (summary.contains("sha256")) add_table(page, "Inputs and their SHA-256", summary["sha256"], false);
  add_table(page, "Results", summary["results"], true);
  add_table(page, "Settings", summary["settings"], false);
  add_table(page, "Seconds", summary["seconds"], true);
  return page.html();
}

}  // namespace

std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

Job::Job(const Options& options)
    : options_(options), terminal_(monitor_, options.quiet), device_(open_device(options.device, options.threads)) {
  if (options.threads > 0) omp_set_num_threads(options.threads);
  if (options.profile) device_->start_profile();
}

Job::Job(std::shared_ptr<Device> device, std::string call)
    : options_{.command = {std::move(call)}}, terminal_(monitor_, true), device_(std::move(device)) {
  device_->pool().reset_peak();
}

void Job::stop_clock() { seconds_and_peak_ = {since_start_.seconds(), device_->pool().peak_bytes()}; }

void Job::add_input(const io::Path& file) {
  io::require_readable(file);
  checksums_[file.string()] = io::checksum(file);
}

Job::Phase Job::enter(Phase phase) {
  seconds_[phase_] += std::exchange(since_phase_, {}).seconds();
  return std::exchange(phase_, phase);
}

Json Job::summary() const {
  const auto [total, peak] =
      seconds_and_peak_.value_or(std::pair{since_start_.seconds(), device_->pool().peak_bytes()});
  Json stages = Json::object();
  for (const auto& [name, seconds] : monitor_.stages()) stages[name] = seconds;
  Json summary{{"format", summary_format},
               {"version", FIELDWALK_VERSION},
               {"command", options_.command},
               {"device", device_->description()},
               {"ranks", 1},
               {"peak_device_bytes", peak},
               {"settings", settings},
               {"warnings", monitor_.warnings()},
               {"results", results}};
  if (!checksums_.empty()) summary["sha256"] = checksums_;
  for (const Finding& finding : monitor_.findings())
    summary["audit"].push_back({{"what", finding.what}, {"count", finding.count}, {"cases", finding.cases}});
  summary["settings"]["threads"] = omp_get_max_threads();
  summary["seconds"] = {{"total", total},
                        {"read", seconds_[reading]},
                        {"compute", seconds_[computing]},
                        {"write", seconds_[writing]},
                        {"stages", stages}};
  return summary;
}

std::string Job::report(const report::Page& pictures) const {
  return report_of(Json::parse(to_text(summary())), pictures);
}

void Job::publish(io::ResultFolder& folder, const report::Page& pictures) const {
  for (const auto& input : checksums_.items()) folder.protect(input.key());
  const std::string record = to_text(summary());
  io::write_bytes(folder.stage("report.html"), report_of(Json::parse(record), pictures));
  io::write_bytes(folder.stage("summary.json"), record);
  folder.publish();
}

void Job::finish(io::ResultFolder& folder, const report::Page& pictures) {
  publish(folder, pictures);
  finish();
  terminal_.say(fmt::format("done in {:.2f} s on {}; see {}", since_start_.seconds(), device_->description(),
                            (folder.path() / "report.html").string()));
}

void Job::finish(const std::function<void(const io::Path&)>& write_file) {
  io::PartialFile file(options_.output);
  write([&] { write_file(file.path()); });
  file.publish();
  finish();
  terminal_.say(fmt::format("wrote {}", options_.output.string()));
}

void Job::finish() {
  if (options_.profile) terminal_.show_profile(*device_);
}

}  // namespace fieldwalk::cli
