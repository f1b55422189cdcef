#include "geo/simulation/trend.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "compute/launch.h"
#include "geo/simulation/quads.shared.h"
#include "geo/simulation/trend.kernel.h"
#include "geo/simulation/vecchia.h"

namespace fieldwalk::geo {

Trend::Trend(Device& device, Monitor& monitor, const Samples& samples, const std::vector<double>& scores,
             const SimulationSettings& settings)
    : drift_(settings.drift), seed_(settings.seed()), fitted_(samples, scores, drift_) {
  const Index count = std::ssize(fitted_.functions);
  if (count > max_batch) throw InputError("the drift has {} functions, but a simulation takes {}", count, max_batch);
  const Index quads = ceil_div(count, 4);
  std::vector<float> functions(4 * quads * samples.size());
  for (Index i = 0; i < samples.size(); ++i) {
    for (Index f = 0; f < count; ++f) functions[4 * quads * i + f] = static_cast<float>(fitted_.functions[f][i]);
  }
  const Buffer<float> singles = upload(device, functions);
  const HostArray<Vec4> solved =
      VecchiaCovariance(device, monitor, samples.positions, {}, settings.variograms.front(), 32)
          .solve(Buffer<Vec4>::borrow(device, singles.memory(), singles.size() / 4))
          .download();
  Eigen::MatrixXd precision = Eigen::MatrixXd::Zero(count, count);
  Eigen::VectorXd side = Eigen::VectorXd::Zero(count);
  for (Index i = 0; i < samples.size(); ++i) {
    for (int f = 0; f < count; ++f) {
      const double weight = quad_member(solved[i * quads + f / 4], f % 4);
      side[f] += weight * fitted_.residuals[i];
      for (Index g = 0; g < count; ++g) precision(f, g) += weight * fitted_.functions[g][i];
    }
  }
  const Eigen::LLT<Eigen::MatrixXd> factor(precision);
  if (factor.info() != Eigen::Success)
    throw InputError("the drift is singular under this variogram; give it fewer terms, or a nugget");
  const Eigen::VectorXd correction = factor.solve(side);
  for (Index f = 0; f < count; ++f) {
    fitted_.coefficients[f] += correction[f];
    const Eigen::VectorXd row = factor.matrixL().solve(Eigen::VectorXd::Unit(count, f));
    deviations_.emplace_back(row.begin(), row.end());
  }
}

std::vector<double> Trend::coefficients_of(int realisation) const {
  std::vector<double> coefficients = fitted_.coefficients;
  for (Index g = 0; g < std::ssize(coefficients); ++g) {
    const double noise = four_normals(draw_bits(seed_, draw_for_drift, realisation, g)).x;
    for (std::size_t f = 0; f < coefficients.size(); ++f) coefficients[f] += deviations_[f][g] * noise;
  }
  return coefficients;
}

void Trend::subtract(std::vector<float>& scores, int first, int count) const {
  for (int k = 0; k < count; ++k) {
    const std::vector<double> coefficients = coefficients_of(first + k);
    for (std::size_t f = 0; f < coefficients.size(); ++f) {
      for (std::size_t i = 0; i < fitted_.residuals.size(); ++i)
        scores[i * count + k] -= static_cast<float>(coefficients[f] * fitted_.functions[f][i]);
    }
  }
}

void Trend::add(Buffer<float>& rows, int first, const BlockModel& model, const Buffer<int>& cells) const {
  Device& device = rows.device();
  const Buffer<Vec3d> nodes = model.nodes_of(cells);
  const TrendArgs args{fitted_.centre,
                       nodes.size(),
                       points_per_block(model.grid.points()),
                       static_cast<int>(rows.size() / nodes.size()),
                       static_cast<int>(drift_.monomials.size()),
                       static_cast<int>(drift_.external.size())};
  std::vector<double> coefficients;
  for (int row = 0; row < args.rows; ++row)
    std::ranges::transform(coefficients_of(first + row), fitted_.scales, std::back_inserter(coefficients),
                           std::multiplies{});
  launch(device, add_trend, nodes.size(), args, upload(device, drift_.monomials),
         upload(device, fitted_.covariate_means), upload(device, coefficients), nodes,
         model.columns_of(cells, drift_.external), rows);
}

}  // namespace fieldwalk::geo
