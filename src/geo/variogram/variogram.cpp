#include "geo/variogram/variogram.h"

#include <Eigen/Cholesky>

#include "geo/variogram/log_ranges.h"
#include "geo/variogram/models.h"
#include "settings/option.h"

namespace fieldwalk::geo {

SillMatrix SillMatrix::from_rows(const std::vector<std::vector<double>>& rows) {
  SillMatrix matrix;
  matrix.variables_ = static_cast<int>(rows.size());
  matrix.sills_.clear();
  if (rows.empty() || std::ranges::any_of(rows, [&](const auto& row) { return row.size() != rows.size(); }))
    throw InputError("a matrix of sills must be square");
  for (const std::vector<double>& row : rows) matrix.sills_.insert(matrix.sills_.end(), row.begin(), row.end());
  const Eigen::Map<const Eigen::MatrixXd> sills(matrix.sills_.data(), matrix.variables_, matrix.variables_);
  // Correlations do not depend on the variables' units. A little more on the diagonal lets a singular matrix pass, such
  // as that of two proportional variables.
  const Eigen::VectorXd scales = (sills.diagonal().array().abs() + 1e-300).rsqrt();
  Eigen::MatrixXd correlations = scales.asDiagonal() * sills * scales.asDiagonal();
  correlations.diagonal().array() += 1e-9;
  if (sills != sills.transpose() || !correlations.allFinite() || correlations.llt().info() != Eigen::Success)
    throw InputError(
        "a matrix of sills must be symmetric and positive semi-definite, or the model is not positive definite");
  return matrix;
}

SillMatrix& SillMatrix::operator*=(double factor) {
  for (double& sill : sills_) sill *= factor;
  return *this;
}

double Variogram::structured_sill(int first, int second) const {
  double sum = 0;
  for (const Structure& structure : structures) sum += structure.sill(first, second);
  return sum;
}

std::vector<CovarianceTerm> Variogram::terms(int first, int second) const {
  std::vector<CovarianceTerm> terms(structures.size());
  std::ranges::transform(structures, terms.begin(), [&](const Structure& structure) {
    return CovarianceTerm{structure.ranges.to_unit_ball(), structure.sill(first, second), structure.model,
                          structure.shape};
  });
  return terms;
}

bool Variogram::has_sill() const { return std::ranges::count(structures, int{model_power}, &Structure::model) == 0; }

Variogram Variogram::direct(int variable) const {
  Variogram own = *this;
  own.nugget = nugget(variable, variable);
  for (Structure& structure : own.structures) structure.sill = structure.sill(variable, variable);
  std::erase_if(own.structures, [](const Structure& structure) { return structure.sill() == 0; });
  return own;
}

Ellipsoid Variogram::longest_ranges() const {
  if (structures.empty()) return {};
  return std::ranges::max(structures, {}, [](const Structure& each) { return length(each.ranges.radii); }).ranges;
}

Ellipsoid Variogram::anisotropy() const {
  const Ellipsoid longest = longest_ranges();
  const auto is_level = [](const Structure& each) {
    return each.ranges.radii.z == 1 && each.ranges.angles.y == 0 && each.ranges.angles.z == 0;
  };
  const bool is_2d = std::ranges::all_of(structures, is_level);
  const auto shape = [&](Ellipsoid ranges, double max_ratio) {
    if (is_2d) ranges.radii.z = min(ranges.radii.x, ranges.radii.y);
    const double shortest = smallest_component(ranges.radii);
    return log_ranges_of({min(ranges.radii / shortest, vec3d(max_ratio, max_ratio, max_ratio)), ranges.angles});
  };
  const auto has_own_shape = [&](const Structure& each) {
    return (shape(each.ranges, INFINITY) - shape(longest, INFINITY)).norm() > 1e-9;
  };
  if (std::ranges::none_of(structures, has_own_shape)) return longest;
  // A zonal structure's endless range would make a needle of any mean.
  constexpr double max_ratio = 100;
  const auto weight_of = [&](const Structure& each) {
    double weight = 0;
    for (int v = 0; v < variables(); ++v) weight += each.sill(v, v) / sill(v, v);
    return weight;
  };
  double total = 0;
  for (const Structure& each : structures) total += weight_of(each);
  LogRanges mean = LogRanges::Zero();
  for (const Structure& each : structures) mean += weight_of(each) / total * shape(each.ranges, max_ratio);
  return ellipsoid_of(mean, is_2d);
}

SillMatrix sills_from(const config::Sills& given) { return SillMatrix::from_rows({given.begin(), given.end()}); }

Variogram variogram_from(const config::Variogram& given) {
  Variogram variogram{sills_from(given.nugget)};
  for (const config::Structure& each : given.structures) {
    const auto model = static_cast<int>(require_choice("type", each.type, v1::detail::variogram_model_names()));
    variogram.structures.push_back({model, sills_from(each.sill), ellipsoid_from(each.ranges, each),
                                    each.smoothness.value_or(each.exponent.value_or(0))});
  }
  // A nugget that is left out is 0 for every pair of variables.
  if (variogram.variables() == 1 && variogram.nugget() == 0 && !given.structures.empty())
    (variogram.nugget = variogram.structures.front().sill) *= 0;
  return variogram;
}

config::Variogram to_config(const Variogram& variogram, bool is_2d) {
  const auto rows_of = [](const SillMatrix& sills) {
    config::Sills rows;
    rows.resize(sills.variables());
    for (int i = 0; i < sills.variables(); ++i) {
      for (int j = 0; j < sills.variables(); ++j) rows[i].push_back(sills(i, j) + 0.0);
    }
    return rows;
  };
  config::Variogram given{rows_of(variogram.nugget)};
  for (const Structure& each : variogram.structures) {
    config::Structure& own =
        given.structures.emplace_back(variogram_model(each.model).name, rows_of(each.sill),
                                      lengths_list(each.ranges.radii, is_2d), angles_list(each.ranges.angles, is_2d));
    if (each.model == model_matern) own.smoothness = each.shape;
    if (each.model == model_power) own.exponent = each.shape;
  }
  return given;
}

double covariance(const std::vector<CovarianceTerm>& terms, Vec3d lag) {
  return sum_covariances(terms.data(), static_cast<int>(terms.size()), lag);
}

Variogram with_sill(Variogram variogram, double sill) {
  const double scale = sill / variogram.sill();
  variogram.nugget *= scale;
  for (Structure& structure : variogram.structures) structure.sill *= scale;
  return variogram;
}

Variogram bounded(Variogram variogram, Vec3d extent) {
  for (Structure& each : variogram.structures) {
    if (each.model != model_power) continue;

    double longest = 1;
    const Matrix3 to_ranges = transpose(each.ranges.to_unit_ball());
    for (int axis = 0; axis < 3; ++axis) longest += component(extent, axis) * length(component(to_ranges, axis));
    const double factor = 4 * pow(longest, each.shape) / (2 - each.shape);
    each.sill *= factor;
    each.ranges.radii = each.ranges.radii * pow(factor, 1 / each.shape);
  }
  return variogram;
}

Variogram stabilised(Variogram variogram, Monitor& monitor) {
  for (int v = 0; v < variogram.variables(); ++v) {
    const double min_nugget = 1e-6 * variogram.sill(v, v);
    const auto sill_of = [v](const Structure& each) { return each.sill(v, v); };
    const auto is_rough = [&](const Structure& each) {
      const Origin origin = variogram_model(each.model).origin;
      return (origin == Origin::by_shape ? each.shape <= 2.5 : origin == Origin::rough) && sill_of(each) >= min_nugget;
    };
    if (variogram.nugget(v, v) >= min_nugget || std::ranges::any_of(variogram.structures, is_rough)) continue;
    const int model = std::ranges::max(variogram.structures, {}, sill_of).model;
    monitor.warn(
        fmt::format("a {} variogram without a nugget makes kriging ill-conditioned, so a nugget of {:g} was added",
                    model == model_gaussian ? "Gaussian" : variogram_model(model).name, min_nugget));
    variogram.nugget.add_to_diagonal(v, min_nugget);
  }
  return variogram;
}

}  // namespace fieldwalk::geo
