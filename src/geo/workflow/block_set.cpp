#include "geo/workflow/block_set.h"

#include "base/round_numbers.h"
#include "base/statistics.h"
#include "compute/stage.h"
#include "geo/domain/tiling.h"
#include "geo/kriging/kriging.h"
#include "geo/workflow/reach.h"

namespace fieldwalk::geo {
namespace {

Box box_of(const BlockGrid& grid) {
  Box box;
  for (int corner = 0; corner < 8; ++corner)
    box.include(grid.first_centre +
                multiply(grid.centres().steps, to_vec3d(unravel(corner, {2, 2, 2}) * grid.count) - 0.5));
  return box;
}

BlockGrid lay_grid(const Study& study) {
  const Deposit& deposit = study.first();
  const std::optional<config::Grid>& wanted = deposit.settings().grid;
  if (!wanted) throw InputError("the job needs a [grid] section with at least a cell size, or [targets]");
  const BlockGrid grid{vector_of(wanted->first_centre, 0), vector_of(wanted->cell, 1), counts_of(wanted->count),
                       counts_of(wanted->discretisation), grid_axes(vector_of(wanted->angles, 0))};
  check_grid(to_vec3d(grid.count), to_vec3d(grid.discretisation));
  if (!wanted->count.empty()) return grid;
  const Domaining& domaining = deposit.domaining();
  if (domaining.limit) return covering(domaining.limit->mesh.vertices, grid);
  std::vector<Vec3d> points;
  for (std::size_t v = 0; v < study.size(); ++v)
    std::ranges::copy(study[v].inlier_samples().positions, std::back_inserter(points));
  for (const HostMesh* solid : domaining.surfaces())
    points.insert(points.end(), solid->vertices.begin(), solid->vertices.end());
  if (points.empty()) throw InputError("without samples or a solid, the grid needs first_centre and count");
  return covering(points, grid);
}

/// The blocks within a distance of their own domain's samples.
DomainBlocks blocks_within(Device& device, Monitor& monitor, const Deposit& deposit, const DomainBlocks& all,
                           double max_distance) {
  const bool is_simulated = deposit.domaining().is_simulated;
  std::vector<bool> is_far(all.model.size(), is_simulated);
  for (const Domain& domain : deposit.domains()) {
    const std::vector<int> own =
        numbers_where(all.model.size(), [&](int i) { return is_simulated || all.domains[i] == domain.number; });
    BlockModel model = all.model.emptied();
    for (const int block : own) model.cells.push_back(all.model.cells[block]);
    const HostArray<float> distances = nearest_distances(device, monitor, domain.samples, model);
    for (std::size_t i = 0; i < own.size(); ++i)
      is_far[own[i]] = (is_far[own[i]] || !is_simulated) && distances[i] > max_distance;
  }
  DomainBlocks near{all.model.emptied()};
  for (const int block : numbers_where(all.model.size(), [&](int i) { return !is_far[i]; })) {
    near.model.cells.push_back(all.model.cells[block]);
    near.domains.push_back(all.domains[block]);
    if (!all.fractions.empty()) near.fractions.push_back(all.fractions[block]);
  }
  if (near.model.size() == 0) throw InputError("no block lies within domain.max_distance of a sample");
  monitor.record({fmt::format("blocks over {:g} from their domain's samples, left out", max_distance),
                  all.model.size() - near.model.size()});
  return near;
}

DomainBlocks cut_model(Device& device, Monitor& monitor, Study& study) {
  Deposit& deposit = study[0];
  const config::Settings& job = deposit.settings();
  const TargetTable* targets = deposit.targets();
  const BlockGrid grid = targets != nullptr ? targets->model.grid : lay_grid(study);
  deposit.clip_to_topography(device, monitor, box_of(grid));
  DomainBlocks found;
  if (targets != nullptr) {
    const bool has_own = !deposit.domaining().is_simulated;
    found = blocks_in_domains(device, monitor, targets->model, deposit.domaining(),
                              has_own ? targets->domains : std::span<const int>());
    const Index left_out = targets->model.size() - found.model.size();
    monitor.record({"targets in no domain, left out", left_out});
    if (left_out > 0)
      monitor.warn(fmt::format(
          "{} of the targets lie in no domain, and are left out; the column row numbers the others", left_out));
  } else if (job.grid && !job.grid->sub_blocks.empty()) {
    found = cut_sub_blocks(device, monitor, grid, deposit.domaining(), counts_of(job.grid->sub_blocks));
  } else {
    found = cut_blocks(device, monitor, grid, deposit.domaining(), job.domain.partial_blocks);
  }
  return job.domain.max_distance ? blocks_within(device, monitor, deposit, found, *job.domain.max_distance) : found;
}

CutoffGrade cutoff_grade_of(const config::Settings& job) {
  if (!job.reserves || !job.reserves->cutoff_on) return {};
  const std::vector<std::string>& names = variable_names(job);
  if (const auto* name = std::get_if<std::string>(&*job.reserves->cutoff_on))
    return {require_choice("cutoff_on", *name, names)};
  CutoffGrade equivalent{names.size(), std::vector<double>(names.size())};
  for (const auto& [name, weight] : std::get<1>(*job.reserves->cutoff_on))
    equivalent.weights[require_choice("cutoff_on", name, names)] += weight;
  return equivalent;
}

}  // namespace

BlockSet::BlockSet(Device& device, Monitor& monitor, Study& study, bool simulates_domains) {
  Deposit& deposit = study[0];
  with_error_context(deposit.name(), [&] {
    deposit.set_domains_simulated(simulates_domains);
    DomainBlocks found = timed_stage(device, monitor, "blocks", [&] { return cut_model(device, monitor, study); });
    deposit.set_domains_simulated(false);
    if (simulates_domains) realised_ = simulate_domains(device, monitor, deposit, found.model);
    timed_stage(device, monitor, "blocks", [&] { divide(monitor, deposit, std::move(found)); });
    for (std::size_t number = 0; number < parts_.size(); ++number) find_masses(device, monitor, deposit, number);
  });
  check_air(device, monitor, deposit, model());
  choose_cutoffs(monitor, study);
}

void BlockSet::divide(Monitor& monitor, const Deposit& deposit, DomainBlocks found) {
  for (const Domain& domain : deposit.domains()) {
    numbers_.push_back(domain.number);
    parts_.push_back({found.model.emptied()});
  }
  if (!deposit.has_domains()) {
    all_ = std::move(found);
    parts_[0].model.cells = tabulated(model().size(), [&](Index block) { return model().cells[block]; });
    parts_[0].places = tabulated(model().size(), [](Index block) { return static_cast<int>(block); });
    return;
  }
  all_.model = found.model.emptied();
  std::vector<Index> kept;
  std::vector<Index> votes(parts_.size());
  for (Index block = 0; block < found.model.size(); ++block) {
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      votes[p] = realised_.count() == 0 && found.domains[block] == numbers_[p] ? 1 : 0;
      for (Index k = 0; k < realised_.count(); ++k) votes[p] += realised_.at(k, block) == numbers_[p] ? 1 : 0;
      if (votes[p] == 0) continue;
      parts_[p].places.push_back(static_cast<int>(all_.model.size()));
      parts_[p].model.cells.push_back(found.model.cells[block]);
    }
    const auto likeliest = std::ranges::max_element(votes);
    if (*likeliest == 0) continue;
    if (realised_.count() > 0) kept.push_back(block);
    all_.model.cells.push_back(found.model.cells[block]);
    all_.domains.push_back(numbers_[likeliest - votes.begin()]);
    if (!found.fractions.empty()) all_.fractions.push_back(found.fractions[block]);
  }
  monitor.record({realised_.count() > 0 ? "blocks that no realisation has in a domain, left out"
                                        : "blocks in domains without samples, left out",
                  found.model.size() - model().size()});
  if (model().size() == 0) throw InputError("no block of the grid lies in a domain that has samples");
  DomainRealisations of_kept{std::ssize(kept)};
  for (Index k = 0; k < realised_.count(); ++k) {
    for (const Index block : kept) of_kept.numbers.push_back(static_cast<std::int8_t>(realised_.at(k, block)));
  }
  realised_ = std::move(of_kept);
}

std::vector<double> BlockSet::masses(std::optional<Index> realisation) const {
  std::vector<double> all(model().size());
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    for (std::size_t i = 0; i < parts_[p].places.size(); ++i) {
      const int block = parts_[p].places[i];
      const int domain = realisation && realised_.count() > 0 ? realised_.at(*realisation, block) : domains()[block];
      if (domain == numbers_[p]) all[block] = parts_[p].masses[i];
    }
  }
  return all;
}

double BlockSet::mass(int block) const {
  for (std::size_t p = 0; p < parts_.size(); ++p) {
    if (numbers_[p] != domains()[block]) continue;
    const Part& part = parts_[p];
    const auto found = std::ranges::lower_bound(part.places, block);
    if (found != part.places.end() && *found == block) return part.masses[found - part.places.begin()];
  }
  return 0;
}

void BlockSet::choose_cutoffs(Monitor& monitor, const Study& study) {
  const std::optional<config::Reserves>& given = study.settings().reserves;
  cutoff_grade_ = cutoff_grade_of(study.settings());
  const auto at_percentile = [&](double percent) {
    // Without samples the values are standard normal.
    return cutoff_grade_.of([&](std::size_t v) {
      return study[v].samples().size() > 0 ? percentile(study[v].samples().values(), percent) : percent / 22.5 - 2;
    });
  };
  const auto [low, high] = std::ranges::minmax({at_percentile(0), at_percentile(90)});
  Reserves common{round_numbers(low, high, 10), NAN, NAN, study.first().is_categorical()};
  if (given && !given->cutoffs.empty()) common.cutoffs = given->cutoffs;
  if (const auto& categories = study.first().categories()) {
    common.cutoffs.resize(categories->size());
    std::iota(common.cutoffs.begin(), common.cutoffs.end(), 0);
  }
  reserves_.assign(max(study.size(), cutoff_grade_.variable + 1), common);
  if (!given) return;
  if (model().is_points())
    monitor.warn(
        "the targets are points, which have no tonnes; give their sizes as the columns dx, dy and dz, or as "
        "targets.cell");
  // A job of targets may have no list that says whether it is 2-D.
  if (!model().is_points() && study.first().is_2d() != given->thickness.has_value())
    throw InputError("{}: reserves.thickness {}", study.first().name(),
                     given->thickness ? "is only for a 2-D job" : "is missing");
  const Vec3d cell = model().grid.cell;
  for (std::size_t v = 0; v < reserves_.size(); ++v)
    reserves_[v].set_units(*given, model().is_points() ? NAN : cell.x * cell.y * cell.z, v < study.size() ? v : 0);
}

void BlockSet::find_masses(Device& device, Monitor& monitor, Deposit& deposit, std::size_t number) {
  Part& part = parts_[number];
  const Domain& domain = deposit.domains()[number];
  const std::string* column = density_column(domain.settings);
  const double common = column != nullptr ? 1 : std::get<double>(domain.settings.density.value_or(1.0));
  part.masses = tabulated(part.model.size(), [&](Index /*block*/) { return common; });
  if (column != nullptr && !part.places.empty()) {
    if (const auto& free = part.model.free; free && free->columns.contains(*column)) {
      const std::vector<double>& given = free->columns.at(*column);
      std::ranges::transform(part.model.cells, part.masses.begin(), [&](int cell) { return given[cell]; });
      const auto [lowest, highest] = std::ranges::minmax(part.masses);
      if (lowest < 0 || highest > max_density)
        throw InputError("the targets' {} runs from {:g} to {:g}, but is in t/m3", *column, lowest, highest);
    } else {
      const Samples measured = deposit.densities(device, monitor, domain, *column);
      std::ranges::copy(inverse_distance_estimates(device, monitor, measured, part.model), part.masses.begin());
    }
    part.mean_density = mean(part.masses);
  }
  if (deposit.settings().reserves && (column != nullptr || deposit.has_domains())) densities_.resize(model().size());
  if (densities_.empty() && fractions().empty() && !model().free) return;
  for (Index i = 0; i < part.model.size(); ++i) {
    const int block = part.places[i];
    if (!densities_.empty() && domains()[block] == domain.number) densities_[block] = part.masses[i];
    part.masses[i] *= part.model.volume(i) * (fractions().empty() ? 1 : fractions()[block]);
  }
}

}  // namespace fieldwalk::geo
