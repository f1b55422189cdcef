// How a domain is kriged: its samples, its model and its search, for whichever kind of kriging the job asks.
#pragma once

#include "geo/kriging/indicator_kriging.h"
#include "geo/workflow/models.h"
#include "geo/workflow/study.h"

namespace fieldwalk::geo {

/// A variable's variogram as the report shows it, with the values that it is of.
struct ShownModel {
  Variogram variogram;
  std::vector<double> values;
  std::string name;
};

/// A domain's variables at all their places, less any trend.
Samples detrended_variables(const Study& study, std::size_t domain);

class KrigingPlan {
 public:
  KrigingPlan(Device& device, Monitor& monitor, Study& study, std::size_t domain);

  /// For each variable.
  std::vector<Estimates> krige(const BlockModel& model, bool has_checks) const;

  /// For each variable, those of its own samples come first.
  std::vector<Estimates> cross_validate(bool by_hole) const;

  /// Warns of a variable that was assayed by another's grade. Ordinary cokriging takes a variable's mean from its own
  /// samples, so they must stand for the rock without them.
  void check_assaying(const Study& study, std::size_t domain) const;

  const KrigingSettings& settings() const { return settings_; }
  const std::vector<ShownModel>& shown() const { return shown_; }

 private:
  using Solver = std::function<std::vector<Estimates>(const Samples&, const KrigingSettings&)>;

  void choose_indicators(const Deposit& deposit, Domain& domain);
  void choose_coregionalisation(Study& study, std::size_t domain);
  void choose_collocated(const Domain& domain);
  std::vector<Estimates> solve(const Solver& solver, const std::function<double(Index)>& secondary) const;

  Device& device_;
  Monitor& monitor_;
  config::Kriging given_;
  JointSamples joint_;
  Samples detrended_;  ///< Only of several variables.
  KrigingSettings settings_;
  std::vector<Variogram> of_indicators_;
  std::optional<Collocated> collocated_;
  std::vector<ShownModel> shown_;
};

}  // namespace fieldwalk::geo
