#include "cli/geo/commands.h"

#include "cli/geo/deposit.h"
#include "cli/geo/describe.h"
#include "cli/geo/pictures.h"
#include "geo/normal_score.h"
#include "io/geo/result_tables.h"
#include "io/npy.h"

namespace fieldwalk::cli {
namespace {

const geo::Variogram& required(const std::optional<geo::Variogram>& variogram, const io::Path& job_file,
                               std::string_view name) {
  if (!variogram) throw InputError("{}: the job needs {}, with a nugget and structures", job_file.string(), name);
  return *variogram;
}

}  // namespace

void run_prepare(const Options& options, const io::Path& job_file) {
  io::ResultFolder folder(options.output, R"((samples|traces)\.csv)", options.overwrite);
  Job job(options);
  Deposit deposit(job, job_file, folder);
  const std::vector<double> weights = job.compute([&] { return deposit.declustering_weights(); });
  const std::vector<double> scores =
      job.compute([&] { return geo::normal_scores(job.device(), deposit.samples(), weights); });

  report::Page page("Samples of " + deposit.value_name());
  job.write([&] {
    io::write_samples(folder.stage("samples.csv"), deposit.samples(), weights, scores);
    if (!deposit.holes().empty()) io::write_traces(folder.stage("traces.csv"), geo::trace_points(deposit.holes()));
    add_samples(page, deposit.samples(), weights, deposit.value_name());
  });
  job.settings = describe_inputs(deposit.settings());
  job.settings["declustering"] = describe_declustering(deposit.settings());
  job.finish(folder, page);
}

void run_krige(const Options& options, const io::Path& job_file) {
  io::ResultFolder folder(options.output, R"((blocks|grade_tonnage)\.csv)", options.overwrite);
  Job job(options);
  Deposit deposit(job, job_file, folder);
  const io::GeoJob& given = deposit.settings();
  const geo::KrigingSettings settings{required(given.variogram, job_file, "a [variogram] section"), given.search,
                                      given.mean};
  const geo::BlockModel model = job.compute([&] { return deposit.blocks(); });
  const geo::Reserves reserves = deposit.reserves(model.grid);
  const geo::KrigedBlocks blocks = job.compute(
      [&] { return geo::krige(job.device(), job.monitor(), deposit.samples(), model, settings, reserves); });

  const Index unestimated =
      std::ranges::count_if(blocks.estimates, [](double estimate) { return std::isnan(estimate); });
  if (unestimated > 0) {
    job.monitor().warn(fmt::format("{} of {} blocks are not estimated: their search holds fewer than {} samples",
                                   unestimated, model.size(), given.search.least));
  }
  report::Page page("Kriging of " + deposit.value_name());
  job.write([&] {
    io::write_blocks(folder.stage("blocks.csv"), model, blocks);
    io::write_grade_tonnage(folder.stage("grade_tonnage.csv"), blocks);
    page.heading("Blocks");
    add_sections(page, model, "Estimate", [&](Index block) { return blocks.estimates[block]; });
    add_sections(page, model, "Kriging variance", [&](Index block) { return blocks.variances[block]; });
    add_grade_tonnage(page, blocks.grade_tonnage, false);
  });
  job.settings = describe_model(given, model.grid, reserves);
  job.settings["variogram"] = describe(settings.variogram);
  job.settings["kriging"] = {{"type", given.mean ? "simple" : "ordinary"}, {"mean", or_null(given.mean)}};
  job.results["unestimated_blocks"] = unestimated;
  job.finish(folder, page);
}

void run_simulate(const Options& options, const io::Path& job_file) {
  io::ResultFolder folder(options.output, R"((blocks|grade_tonnage)\.csv|realisations\.npy)", options.overwrite);
  Job job(options);
  Deposit deposit(job, job_file, folder);
  const io::GeoJob& given = deposit.settings();
  const geo::SimulationSettings settings{
      .variogram = required(given.score_variogram, job_file, "simulation.variogram, of the scores"),
      .search = given.search,
      .realisations = given.realisations,
      .seed = given.seed};
  const geo::BlockModel model = job.compute([&] { return deposit.blocks(); });
  const geo::Reserves reserves = deposit.reserves(model.grid);
  const std::vector<double> weights = job.compute([&] { return deposit.declustering_weights(); });

  io::NpyWriter realisations(folder.stage("realisations.npy"), settings.realisations, model.size());
  HostArray<float> first_realisation(model.size());
  const auto save = [&](Index first, const Buffer<float>& tile) {
    const HostArray<float> grades = tile.download();
    std::copy_n(grades.begin(), tile.size() / settings.realisations, first_realisation.begin() + first);
    job.write([&] { realisations.write_columns(first, grades); });
  };
  const geo::SimulatedBlocks blocks = job.compute([&] {
    const auto scores = given.transform == "none" ? std::vector<double>{}
                                                  : geo::normal_scores(job.device(), deposit.samples(), weights);
    return geo::simulate(job.device(), job.monitor(), deposit.samples(), scores, model, settings, reserves, save);
  });

  report::Page page("Simulation of " + deposit.value_name());
  job.write([&] {
    realisations.close();
    io::write_blocks(folder.stage("blocks.csv"), model, blocks);
    io::write_grade_tonnage(folder.stage("grade_tonnage.csv"), blocks);
    page.heading("Blocks");
    add_sections(page, model, "The first realisation", [&](Index block) { return first_realisation[block]; });
    add_sections(page, model, "Mean of the realisations", [&](Index block) { return blocks.statistics[block].mean; });
    add_sections(page, model, "P90 less P10",
                 [&](Index block) { return blocks.statistics[block].p90 - blocks.statistics[block].p10; });
    add_grade_tonnage(page, blocks.grade_tonnage, true);
    add_samples(page, deposit.samples(), weights, deposit.value_name());
  });
  job.settings = describe_model(given, model.grid, reserves);
  job.settings["declustering"] = describe_declustering(given);
  job.settings["simulation"] = {{"method", "turning-bands"},    {"realisations", settings.realisations},
                                {"seed", settings.seed},        {"lines", settings.lines},
                                {"transform", given.transform}, {"variogram", describe(settings.variogram)}};
  job.finish(folder, page);
}

}  // namespace fieldwalk::cli
