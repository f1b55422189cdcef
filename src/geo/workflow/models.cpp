#include "geo/workflow/models.h"

#include "base/statistics.h"
#include "compute/stage.h"
#include "geo/data/normal_score.h"
#include "geo/data/rounding.h"
#include "geo/simulation/sample_scores.h"
#include "geo/variogram/orientations.h"
#include "geo/variogram/variogram_fit.h"

namespace fieldwalk::geo {

config::Variogram fit_missing(Device& device, Monitor& monitor, const Deposit& deposit, Domain& domain,
                              const std::vector<double>& values, Variable kind) {
  monitor.warn("a variogram that the job does not give was fitted; judge it in the report");
  return to_config(fit_variograms(device, monitor, deposit, domain, {values}, {kind}).front(), deposit.is_2d());
}

Variogram use_variogram(Device& device, const Deposit& deposit, config::Variogram& given) {
  for (config::Structure& structure : given.structures) {
    if (structure.angles.empty()) structure.angles = angles_list({}, deposit.is_2d());
  }
  const Variogram variogram = variogram_from(given);
  return oriented(variogram, deposit.orientations(device, axes_of(variogram.longest_ranges().angles).z));
}

std::vector<Search> use_search(config::Domain& domain, bool is_2d, int default_max) {
  config::Search first = domain.search.value_or(config::Search{});
  first.max = first.max.value_or(default_max);
  std::vector<config::Search> given = passes_of(first);
  std::vector<Search> passes;
  for (config::Search& pass : given) {
    const Search& search = passes.emplace_back(search_from(pass));
    if (search.ellipsoid && pass.angles.empty()) pass.angles = angles_list({}, is_2d);
    pass.min = search.min_samples;
    pass.max_per_octant = search.max_per_octant;
    pass.max_per_hole = search.max_per_hole;
  }
  domain.search.emplace(given.front()).passes.assign(given.begin() + 1, given.end());
  return passes;
}

Drift kriging_drift(const Deposit& deposit, const config::Domain& domain) {
  const config::Kriging kriging = domain.kriging.value_or(config::Kriging{});
  return kriging.mean.empty() ? drift_from(kriging.drift, kriging.external_drift, deposit.is_2d())
                              : Drift{{}, kriging.mean};
}

Drift simulation_drift(const Deposit& deposit, const Domain& domain) {
  const config::Simulation& given = deposit.settings().simulation;
  const bool has_own = !given.drift.empty() || !given.external_drift.empty();
  const Drift drift = has_own ? drift_from(given.drift, given.external_drift, deposit.is_2d())
                              : kriging_drift(deposit, domain.settings);
  return drift.has_trend() && given.method != Method::sis && domain.samples.size() > 0 ? drift : Drift::simple(0);
}

std::vector<double> detrended(const Deposit& deposit, const Domain& domain, const std::vector<double>& values,
                              const Drift& drift) {
  if (!drift.has_trend()) return values;
  return with_error_context(deposit.name() + domain.suffix(),
                            [&] { return FittedDrift(domain.samples, values, drift).residuals; });
}

std::vector<Variogram> fit_variograms(Device& device, Monitor& monitor, const Deposit& deposit, Domain& domain,
                                      const Variables& variables, const std::vector<Variable>& kinds) {
  const auto inliers_of = [&](Variables all) { return subset(domain.samples.with(std::move(all)), domain.inliers); };
  const Samples samples = inliers_of(variables);
  if (samples.size() < 50) {
    monitor.warn(fmt::format("the {} samples{} are too few for a fitted variogram to be trusted", samples.size(),
                             domain.suffix()));
  }
  monitor.progress("fitting variograms", 0);
  const config::Settings& job = deposit.settings();
  const bool has_short_ranges = job.simulation.method == Method::fft;
  const std::shared_ptr<const Orientations> orientations = deposit.orientations(device);
  std::optional<VariogramBins> bins;
  const auto fit = [&](std::size_t v) {
    const std::vector<double>& values = samples.values(v);
    const bool has_unit_sill =
        kinds[v] == Variable::scores || kinds[v] == Variable::indicator || kinds[v] == Variable::factor;
    const FitSettings settings{mean(values),  variance_of(values), deposit.is_2d(),
                               has_unit_sill, has_short_ranges,    orientations};
    if (kinds[v] == Variable::indicator || job.fit.method == config::FitMethod::least_squares ||
        !(settings.variance > 0)) {
      if (!bins) bins = bin_for_fitting(device, samples);
      return fit_least_squares(*bins, v, settings);
    }
    if (kinds[v] == Variable::gaussian) return fit_likelihood(device, monitor, samples.with({values}), settings);
    const FitSettings standard{0, 1, deposit.is_2d(), true, has_short_ranges, orientations};
    if (kinds[v] == Variable::factor) return fit_likelihood(device, monitor, samples.with({values}), standard);
    const bool is_residual = kinds[v] == Variable::residuals;
    const Samples scores = inliers_of({normal_scores(
        device, is_residual ? domain.samples.with({variables[v]}) : domain.samples, domain.samples.weights)});
    if (is_residual)
      return back_transformed(fit_likelihood(device, monitor, scores, standard), values, scores.values());
    if (!domain.fit_of_scores) domain.fit_of_scores = fit_likelihood(device, monitor, scores, standard);
    return kinds[v] == Variable::scores ? *domain.fit_of_scores
                                        : back_transformed(*domain.fit_of_scores, values, scores.values());
  };
  return timed_stage(device, monitor, "variogram_fit", [&] {
    std::vector<Variogram> models(kinds.size());
    for (std::size_t v = 0; v < models.size(); ++v) {
      models[v] = fit(v);
      // The samples' nugget includes the errors, which kriging adds for itself.
      const bool is_of_grades = kinds[v] == Variable::grades || kinds[v] == Variable::residuals;
      if (is_of_grades && !domain.samples.errors.empty() && !models[v].structures.empty())
        models[v].nugget = three_digits(max(models[v].nugget() - mean(domain.samples.errors[0]), 0.0));
    }
    return models;
  });
}

Transform choose_transform(Device& device, Monitor& monitor, const Deposit& deposit, const Domain& domain) {
  const Samples& samples = domain.samples;
  const config::DomainSimulation& own = domain.settings.simulation;
  return with_error_context(deposit.name() + domain.suffix(), [&]() -> Transform {
    if (deposit.is_categorical()) return category_transform(samples.values(), samples.weights);
    if (deposit.settings().simulation.method == Method::sis) {
      if (own.thresholds.empty())
        throw InputError("method = \"sis\" needs simulation.thresholds or simulation.categories");
      return threshold_transform(monitor, samples.values(), samples.weights, own.thresholds);
    }
    if (simulation_options(deposit.settings()).transform == config::Transform::none) return {samples.values()};
    return gaussian_transform(samples.values(), normal_scores(device, samples, samples.weights),
                              {item_for(own.lower_tail), item_for(own.upper_tail)});
  });
}

std::vector<Variogram> choose_simulation_variograms(Device& device, Monitor& monitor, const Deposit& deposit,
                                                    Domain& domain, const Transform& transform) {
  config::DomainSimulation& own = domain.settings.simulation;
  if (own.variograms.size() == 1) own.variogram = std::exchange(own.variograms, {}).front();
  domain.is_simulation_fitted = !own.variogram && own.variograms.empty();
  if (domain.is_simulation_fitted) {
    const Drift drift = simulation_drift(deposit, domain);
    const Variable continuous = transform.table.empty() || drift.has_trend() ? Variable::gaussian : Variable::scores;
    own.variogram =
        fit_missing(device, monitor, deposit, domain, detrended(deposit, domain, transform.median_variable(), drift),
                    transform.indicators.empty() ? continuous : Variable::indicator);
  }
  if (own.variogram) return {use_variogram(device, deposit, *own.variogram)};

  std::vector<Variogram> variograms;
  variograms.reserve(transform.indicators.size());
  for (const Indicator& indicator : transform.indicators)
    variograms.push_back(use_variogram(device, deposit, own.variograms[indicator.number]));
  return variograms;
}

Transform with_borrowed(Transform transform, const Domain& domain) {
  for (const double grade : domain.borrowed.values()) transform.scores.push_back(transform.score_of(grade));
  return transform;
}

SimulationSettings choose_simulation(Device& device, const Deposit& deposit, Domain& domain,
                                     std::vector<Variogram> variograms, const BlockModel& model) {
  SimulationSettings settings{.variograms = std::move(variograms),
                              .options = simulation_options(deposit.settings()),
                              .drift = simulation_drift(deposit, domain)};
  // In 3-D the nearest 24 samples come from a hole or two. That conditions too weakly, and overstates a skewed mean.
  const bool needs_many = !deposit.is_2d() && !settings.is_global();
  settings.search = use_search(domain.settings, deposit.is_2d(), needs_many ? 64 : Search{}.max_samples).front();
  // Far apart, so that no domain shares its random numbers with another under a nearby seed.
  settings.options.seed = settings.seed() + domain.number * 0x9E3779B97F4A7C15U;
  // A drift's coefficients are drawn for each realisation, which already makes the mean uncertain.
  if (settings.options.uncertain_histogram == true && !settings.drift.has_trend())
    settings.bootstrap_points = bootstrap_points(deposit.volume_of(device, domain), model);
  return settings;
}

AxisVariograms axis_variograms(Device& device, const Deposit& deposit, const Domain& domain,
                               const std::vector<double>& values, const Variogram& model) {
  constexpr int lags = 16;
  const Samples variable = subset(domain.samples.with({values}), domain.inliers);
  const Ellipsoid ranges = model.longest_ranges();
  const Matrix3 axes = axes_of(ranges.angles);
  AxisVariograms found;
  for (int axis = 0; axis < (deposit.is_2d() ? 2 : 3); ++axis) {
    const double reach =
        min(model.structures.empty() ? INFINITY : 1.5 * component(ranges.radii, axis), longest_lag(variable));
    const Vec3d angles = angles_of(component(axes, axis), component(axes, (axis + 1) % 3));
    found.axes.push_back({angles.x, angles.y,
                          directional_variograms(device, thinned(variable, reach), {reach / lags, lags},
                                                 {{angles.x, angles.y, AxisVariograms::tolerance}})});
  }
  if (const std::optional<double> step = deposit.composite_length())
    found.down_hole = down_hole_variogram(device, variable, {*step, lags});
  return found;
}

}  // namespace fieldwalk::geo
