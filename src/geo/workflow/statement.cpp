#include "geo/workflow/statement.h"

#include <map>

#include "compute/stage.h"
#include "geo/domain/tiling.h"

namespace fieldwalk::geo {
namespace {

/// A surface is the floor of the pit, and a closed mesh the pit itself.
std::vector<Byte> inside_pit(Device& device, Monitor& monitor, const HostMesh& shell, const BlockModel& model,
                             const std::string& name) {
  const MeshMeasures measures = measure(shell);
  const Vec3d sides = model.grid.cell * to_vec3d(model.grid.count);
  const double ceiling = max(Box::around(shell.vertices).high.z, model.grid.first_centre.z) + 2 * length(sides);
  const Boundary pit(device, monitor, measures.gap_area < 0.05 * measures.area ? shell : space_above(shell, ceiling),
                     name);
  std::vector<Byte> is_inside(model.size());
  for_each_tile(device, monitor, "the pit", model.cells, 64, [&](Index first, const Buffer<int>& cells) {
    pit.solid.contains(model.centres_of(cells)).download(std::span(is_inside).subspan(first, cells.size()));
  });
  if (std::ranges::count(is_inside, 1) == 0)
    monitor.warn(name + ": no block lies inside the pit; check its coordinates");
  return is_inside;
}

/// The blocks of each group.
struct Grouping {
  Breakdown table;
  std::vector<std::vector<int>> members;
};

Grouping by_bench(const BlockModel& model, double height, double base) {
  std::map<double, std::vector<int>, std::greater<>> benches;
  for (int block = 0; block < model.size(); ++block)
    benches[floor((model.centre(block).z - base) / height + 1e-9)].push_back(block);
  require_setting(benches.size() <= 10'000, KeyPath("reserves") / "bench_height", "makes over 10,000 benches");
  Grouping grouping{{"by_bench", "bench"}};
  for (auto& [number, blocks] : benches) {
    grouping.table.groups.push_back(fmt::format("{:.12g}", base + number * height + 0.0));
    grouping.members.push_back(std::move(blocks));
  }
  return grouping;
}

Grouping by_class(std::string name, const std::vector<Byte>& classes, const std::vector<Byte>& is_counted) {
  Grouping grouping{{std::move(name), "class", {class_names.begin(), class_names.end()}},
                    std::vector<std::vector<int>>(class_names.size())};
  for (int block = 0; block < std::ssize(classes); ++block) {
    if (is_counted.empty() || is_counted[block] != 0) grouping.members[classes[block]].push_back(block);
  }
  return grouping;
}

std::vector<double> picked(std::span<const double> all, const std::vector<int>& members) {
  std::vector<double> some(members.size());
  std::ranges::transform(members, some.begin(), [&](int block) { return all[block]; });
  return some;
}

void lower_by_precision(Statement& statement, const BlockSet& blocks, const config::Precision& wanted, int realisations,
                        const GradeSource& realised) {
  const BlockModel& model = blocks.model();
  const std::vector<double> masses = blocks.masses();
  std::vector<Byte> by_precision(model.size(), inferred_class);
  for (const Byte level : {indicated_class, measured_class}) {
    const std::vector<double>& volume = level == measured_class ? wanted.measured : wanted.indicated;
    if (volume.empty()) continue;
    const HostArray<float>& errors = statement.precisions.at(level) =
        relative_precisions(model, masses, vector_of(volume, 1e9), wanted.confidence, realisations, realised);
    for (Index block = 0; block < model.size(); ++block)
      by_precision[block] = errors[block] <= wanted.tolerance ? level : by_precision[block];
  }
  std::ranges::transform(statement.classes, by_precision, statement.classes.begin(),
                         [](Byte a, Byte b) { return max(a, b); });
}

}  // namespace

Statement::Statement(const Study& study, std::vector<OreCurves> of_domains) : total(of_domains.front()) {
  for (const OreCurves& part : std::span(of_domains).subspan(1)) total.add(part);
  if (!study.first().has_domains()) return;
  Breakdown& by_domain =
      breakdowns.emplace_back("by_domain", "domain", std::vector<std::string>{}, std::move(of_domains));
  for (const Domain& domain : study.first().domains()) by_domain.groups.push_back(domain.name);
}

bool Statement::reads_realisations(const config::Settings& job) {
  return job.classification || (job.reserves && (!job.reserves->pit.empty() || job.reserves->bench_height));
}

void Statement::classify(Device& device, Monitor& monitor, const Study& study, const BlockSet& blocks,
                         const GradeSource& realised, const std::function<bool(Index)>& is_estimated) {
  const std::optional<config::Classification>& given = study.settings().classification;
  if (!given) return;
  const BlockModel& model = blocks.model();
  if (given->precision && !realised) {
    monitor.warn(given->spacing ? "kriging classifies by the spacing alone; classification.precision needs a simulation"
                                : "the blocks are not classified, since classification.precision needs a simulation");
    if (!given->spacing) return;
  }
  classes.assign(model.size(), measured_class);
  timed_stage(device, monitor, "classes", [&] {
    if (given->spacing) {
      const Deposit& deposit = study[blocks.cutoff_grade().is_equivalent() ? 0 : blocks.cutoff_grade().variable];
      if (!deposit.is_2d() && deposit.samples().holes.empty())
        throw InputError("{}: classification.spacing counts holes, so samples.hole must name their column",
                         deposit.name());
      spacings = drill_spacings(device, monitor, deposit.samples(), model);
      std::ranges::transform(spacings, classes.begin(),
                             [&](float spacing) { return class_by_spacing(spacing, *given->spacing); });
    }
    if (given->precision && realised)
      lower_by_precision(*this, blocks, *given->precision, study.settings().simulation.realisations, realised);
    smooth_classes(model, given->smoothing, classes);
    for (Index block = 0; block < model.size(); ++block)
      classes[block] = is_estimated(block) ? classes[block] : Byte{unclassified};
  });
}

void Statement::break_down(Device& device, Monitor& monitor, Communicator& comm, const Study& study,
                           const BlockSet& blocks, Index realisations, Range own, const GradeRows& read) {
  if (!reads_realisations(study.settings())) return;
  const config::Reserves given = study.settings().reserves.value_or(config::Reserves{});
  std::vector<Grouping> groupings;
  if (!classes.empty()) groupings.push_back(by_class("by_class", classes, {}));
  if (!given.pit.empty()) {
    is_in_pit = inside_pit(device, monitor, study.first().mesh(given.pit), blocks.model(), given.pit.string());
    groupings.push_back({{"in_pit", "", {""}},
                         {numbers_where(blocks.model().size(), [&](int block) { return is_in_pit[block] != 0; })}});
    if (!classes.empty()) groupings.push_back(by_class("by_class_in_pit", classes, is_in_pit));
  }
  if (given.bench_height) groupings.push_back(by_bench(blocks.model(), *given.bench_height, given.bench_base));
  if (groupings.empty()) return;

  for (Grouping& grouping : groupings)
    grouping.table.curves.assign(grouping.members.size(), blocks.empty_curves(realisations));
  std::vector<double> masses;
  for (Index realisation = own.first; realisation < own.end(); ++realisation) {
    if (masses.empty() || blocks.realised().count() > 0) masses = blocks.masses(realisation);
    const std::vector<std::span<const double>> rows = read(realisation);
    timed_stage(device, monitor, "reserves", [&] {
      for (Grouping& grouping : groupings) {
        for (std::size_t group = 0; group < grouping.members.size(); ++group) {
          Variables grades;
          for (const std::span<const double> row : rows) grades.push_back(picked(row, grouping.members[group]));
          grouping.table.curves[group].add(device, {grades.begin(), grades.end()},
                                           picked(masses, grouping.members[group]), realisation);
        }
      }
    });
    monitor.progress("tabulating", static_cast<double>(realisation + 1 - own.first) / static_cast<double>(own.count));
  }
  for (Grouping& grouping : groupings) {
    for (OreCurves& curves : grouping.table.curves) curves.all_gather(comm, own);
    breakdowns.push_back(std::move(grouping.table));
  }
}

}  // namespace fieldwalk::geo
