#include "cli/geo/charts.h"
#include "cli/geo/commands.h"
#include "cli/geo/describe.h"
#include "cli/geo/sample_columns.h"
#include "geo/normal_score.h"

namespace fieldwalk::cli {
namespace {

void write_traces(const io::Path& path, const std::vector<geo::TracePoint>& points) {
  io::write_csv(path, "hole,depth,x,y,z", std::ssize(points),
                [&](io::CsvRow& row, Index i) { row << points[i].hole << points[i].depth << points[i].position; });
}

}  // namespace

void run_prepare(const Options& options, const io::Path& job_file) {
  io::ResultFolder folder(options.output, R"(samples\.(csv|dat)|traces\.csv)", options.overwrite);
  Job job(options);
  const Deposit deposit(job, job_file, folder);
  std::vector<double> scores(deposit.samples().size(), NAN);
  for (const Domain& domain : deposit.domains()) {
    if (deposit.is_categorical()) break;
    const std::vector<double> own =
        job.compute([&] { return geo::normal_scores(job.device(), domain.samples, domain.samples.weights); });
    for (std::size_t i = 0; i < own.size(); ++i) scores[domain.members[i]] = own[i];
  }

  report::Page page("Samples of " + deposit.value_name());
  job.write([&] {
    write_samples(folder, "samples", deposit,
                  {io::column_of("weight", deposit.samples().weights), io::column_of("score", scores)});
    if (!deposit.holes().empty()) write_traces(folder.stage("traces.csv"), geo::trace_points(deposit.holes()));
    add_samples(page, deposit);
  });
  job.settings = describe_inputs(deposit);
  if (const auto& categories = deposit.settings().value.categories)
    job.settings["simulation"]["categories"] = *categories;
  job.finish(folder, page);
}

}  // namespace fieldwalk::cli
