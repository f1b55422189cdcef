#include "cli/geo/deposit.h"

#include "base/statistics.h"
#include "compute/stage.h"
#include "geo/declustering.h"
#include "io/geo/drillhole_tables.h"
#include "io/geo/sample_table.h"
#include "io/stl.h"

namespace fieldwalk::cli {

Deposit::Deposit(Job& job, const io::Path& job_file, const io::ResultFolder& folder)
    : job_(job), settings_(io::read_geo_job(job_file)) {
  if (settings_.dimensions == 2 && (settings_.drillholes || settings_.solid)) {
    throw InputError("{}: drillholes and solids are 3-D, but the job's lists have two numbers", job_file.string());
  }
  HostMesh mesh;
  job.read([&] {
    if (auto& points = settings_.points) {
      folder.protect(points->file);
      samples_ = io::read_samples(*points, settings_.dimensions, job.monitor());
    }
    if (auto& tables = settings_.drillholes) {
      for (const io::Path& table : {tables->collar, tables->survey, tables->assay}) folder.protect(table);
      holes_ = io::read_drillholes(*tables, job.monitor());
    }
    if (settings_.solid) mesh = io::read_stl(*settings_.solid);
  });
  job.compute([&] {
    timed_stage(job.device(), job.monitor(), "samples", [&] {
      if (settings_.drillholes) samples_ = blaming(job_file.string(), [&] { return composite(*settings_.drillholes); });
      job.results["samples_read"] = samples_.size();
      if (settings_.solid) {
        blaming(settings_.solid->string(), [&] {
          samples_ = geo::keep_inside(job.device(), solid_.emplace(geo::make_domain(job.device(), job.monitor(), mesh)),
                                      samples_);
        });
        solid_box_ = Box::around(mesh.vertices);
      }
      samples_ = geo::merge_coincident(job.device(), job.monitor(), samples_);
    });
  });
  job.results["samples"] = samples_.size();
  job.results["sample_mean"] = mean(samples_.values);
}

geo::Samples Deposit::composite(io::DrillholeTables& tables) const {
  const double unassayed = geo::unassayed_length(holes_);
  if (unassayed > 0 && !tables.unassayed) {
    throw InputError("a length of {:g} in the holes has no {}; set drillholes.unassayed to \"ignore\" or \"zero\"",
                     unassayed, tables.value);
  }
  const double length = tables.composite_length ? *tables.composite_length : geo::median_assay_length(holes_);
  if (!isfinite(length)) throw InputError("no interval has a value of {}", tables.value);
  tables.composite_length = length;
  return geo::composite(holes_, {length, tables.min_fraction,
                                 tables.unassayed == "zero" ? geo::Unassayed::zero : geo::Unassayed::ignore});
}

std::string Deposit::value_name() const {
  if (settings_.points) return settings_.points->value;
  return settings_.drillholes.value_or(io::DrillholeTables{}).value;
}

std::vector<double> Deposit::declustering_weights() {
  const int origins = settings_.declustering_origins;
  if (!settings_.declustering_cell) settings_.declustering_cell = geo::choose_declustering_cell(samples_, origins);
  std::vector<double> weights = geo::declustering_weights(samples_, *settings_.declustering_cell, origins);
  job_.results["declustering_cell"] = *settings_.declustering_cell;
  job_.results["declustered_mean"] = geo::weighted_mean(samples_.values, weights);
  return weights;
}

geo::BlockModel Deposit::blocks() {
  return blaming(settings_.file.string(), [&] {
    if (!settings_.grid) throw InputError("the job needs a [grid] section with at least a cell size");
    const io::GridSettings& wanted = *settings_.grid;
    const geo::BlockGrid grid =
        wanted.count && wanted.first_centre
            ? geo::BlockGrid{*wanted.first_centre, wanted.cell, *wanted.count, wanted.discretisation}
            : geo::covering(solid_ ? solid_box_ : Box::around(samples_.positions), wanted.cell, wanted.discretisation);
    geo::check_grid(to_vec3d(grid.count), to_vec3d(grid.discretisation));
    geo::BlockModel model = timed_stage(job_.device(), job_.monitor(), "blocks", [&] {
      return solid_ ? geo::blocks_inside(job_.device(), job_.monitor(), grid, *solid_) : geo::all_blocks(grid);
    });
    job_.results["blocks"] = model.size();
    return model;
  });
}

geo::Reserves Deposit::reserves(const geo::BlockGrid& grid) const {
  geo::Reserves reserves{report::round_steps(std::ranges::min(samples_.values), percentile(samples_.values, 90), 10),
                         NAN, NAN};
  if (const auto& given = settings_.reserves) {
    constexpr double metres_per_foot = 0.3048;
    const double volume = grid.cell.x * grid.cell.y * grid.cell.z * given->thickness;
    reserves.tonnes_per_block = volume * std::pow(given->length_unit == "ft" ? metres_per_foot : 1, 3) * given->density;
    reserves.metal_per_grade = given->grade_unit == "percent" ? 1e-2 : 1e-6;
    if (!given->cutoffs.empty()) reserves.cutoffs = given->cutoffs;
  }
  return reserves;
}

}  // namespace fieldwalk::cli
