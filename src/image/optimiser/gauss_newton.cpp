#include "image/optimiser/gauss_newton.h"

#include "grid/field.h"
#include "grid/warp.h"
#include "image/optimiser/gauss_newton.kernel.h"
#include "image/optimiser/regularisation.h"

namespace fieldwalk::image {
namespace {

/// The eigenvalues of the preconditioned system stay below this.
constexpr double max_eigenvalue = 3;

NodeGrid node_grid(const Grid& nodes) {
  const Vec3d counts = to_vec3d(min(nodes.size - 1, ints3(1, 1, 1)));
  return {to_float(nodes.to_index()), to_vec3(counts / (nodes.spacing() * nodes.spacing())), nodes.size};
}

/// A bound on the Laplacian's eigenvalues.
double laplacian_norm(const NodeGrid& nodes) { return 4 * dot(nodes.over_spacing_squared, vec3(1, 1, 1)); }

void solve_by_chebyshev(Buffer<float>& displacements, const Buffer<float>& systems, const NodeGrid& nodes,
                        const StepWeights& weights, int iterations) {
  const double min_eigenvalue = max_eigenvalue / (iterations * iterations);
  const double centre = (max_eigenvalue + min_eigenvalue) / 2;
  const double radius = (max_eigenvalue - min_eigenvalue) / 2;
  Device& device = systems.device();
  Buffer<float> moments(device, displacements.size());
  auto steps = Buffer<float>::zeros(device, displacements.size());
  double ratio = radius / centre;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const double next = iteration == 0 ? ratio : 1 / (2 * centre / radius - ratio);
    const double gain = iteration == 0 ? 1 / centre : 2 * next / radius;
    launch(device, bending_moments, nodes.size, nodes, weights.bending, weights.membrane, displacements, moments);
    launch(device, chebyshev_step, nodes.size, nodes, weights.diagonal, static_cast<float>(next * ratio),
           static_cast<float>(gain), systems, moments, steps, displacements);
    ratio = next;
  }
}

void add_to(Field& field, float factor, const Field& other) {
  launch(field.values.device(), add_multiple, field.values.size(), factor, other.values.whole(),
         field.values.bring_to_device());
}

/// What the sums over the nodes tell before a step.
struct StepStatistics {
  double cost;
  double information;      ///< A typical eigenvalue of H, where the scans have contrast.
  double moved;            ///< The last step's length there, in mm.
  double autocorrelation;  ///< Of the descents at neighbouring nodes.
  double curvature_met, curvature_predicted;

  StepStatistics(const std::vector<double>& sums, int dimensions)
      : cost(sums[step_cost_if_unrelated] > 0 ? sums[step_cost] / sums[step_cost_if_unrelated] : 1),
        information(sums[step_trace_squared] / sums[step_trace] / dimensions),
        moved(sqrt(sums[step_moved_squared] / sums[step_trace])),
        autocorrelation(sums[step_descent_products] / max(sums[step_descent_squares], 1e-300)),
        curvature_met(sums[step_curvature_met]),
        curvature_predicted(sums[step_curvature_predicted]) {}
};

/// One level's minimisation. The displacements are the anchor, if there is one, plus the part that is regularised.
class LevelFit {
 public:
  LevelFit(const StageContext& context, const Problem& problem, Resolution resolution, bool is_finest)
      : device_(context.device),
        problem_(problem),
        level_(problem.fixed.against(context, problem.metric, resolution, problem.moving, problem.affine)),
        nodes_(node_grid(grid())),
        voxel_(mean_spacing(level_.fixed->grid())),
        is_finest_(is_finest) {}

  const Grid& grid() const { return level_.fixed->nodes; }

  /// Returns the whole displacements.
  Field minimise(Field& regularised, const std::optional<Field>& anchor, RegularisationLength& regularisation,
                 std::vector<double>& history) {
    const int max_steps = is_finest_ ? 10 : 15;
    const Index count = grid().voxels();
    Field whole = unfolded(regularised, anchor, 8);
    Buffer<float> last = joined(regularised.values.whole(), Buffer<float>::zeros(device_, 3 * count));
    double hessian_scale = 1;
    for (int step = 0; step < max_steps; ++step) {
      Buffer<CellSums> cells = linearised(whole);
      Buffer<float> rows(device_, max<Index>(step_rows, system_rows) * count);
      Buffer<float>& displacements = regularised.values.bring_to_device();
      launch(device_, measure_nodes, nodes_.size, nodes_, cells, whole.values.whole(), displacements, last, rows);
      const StepStatistics statistics(reduce_rows(rows.front(step_rows * count), Reduction::sum, step_rows),
                                      dimensions_of(grid()));
      history.push_back(statistics.cost);
      if (!(statistics.information > 0)) break;
      hessian_scale =
          max(next_hessian_scale(statistics.curvature_met, statistics.curvature_predicted, hessian_scale), 0.5);
      // At first the descents agree only because the field is still on its way.
      const bool is_length_steady = step > 1 && !regularisation.adapt(statistics.autocorrelation);
      const StepWeights weights = step_weights(statistics, regularisation.nodes(), hessian_scale);
      // This many iterations solve for the waves that the data, and not the regulariser, decide.
      const double iterations = clamp(24 * regularisation.nodes() * regularisation.nodes(), 8.0, 60.0);
      launch(device_, build_node_systems, nodes_.size, nodes_, weights, cells, whole.values.whole(), displacements,
             rows);
      cells = {};
      solve_by_chebyshev(displacements, rows, nodes_, weights, static_cast<int>(iterations));
      launch(device_, limit_steps, nodes_.size, nodes_.size, static_cast<float>(1.5 * voxel_), last, displacements);
      whole = unfolded(regularised, anchor, 4);
      if (is_length_steady && statistics.moved < 0.02 * voxel_) break;
    }
    return unfolded(regularised, anchor, is_finest_ ? 500 : 20);
  }

 private:
  static double mean_spacing(const Grid& grid) {
    const Vec3d steps = grid.spacing();
    return grid.size.z > 1 ? cbrt(grid.voxel_volume()) : sqrt(steps.x * steps.y);
  }

  static Field unfolded(Field& regularised, const std::optional<Field>& anchor, int passes) {
    if (anchor) add_to(regularised, 1, *anchor);
    unfold(regularised, min_corner_jacobian, passes);
    Field whole{regularised.grid, regularised.values.clone()};
    if (anchor) add_to(regularised, -1, *anchor);
    return whole;
  }

  Buffer<CellSums> linearised(const Field& displacements) {
    const Field field = resample(displacements, level_.fixed->grid());
    // Linear interpolation blurs by more between voxels than at them, which would ripple the Jacobian.
    const bool is_cubic = is_finest_ && level_.moving.size() == 1;
    return problem_.metric.linearise(
        *level_.fixed, [&](std::size_t channel) { return level_.warped(channel, problem_.affine, field, is_cubic); });
  }

  /// All are set against the information and the nodes' spacing, so neither the metric's scale nor the scan's matters.
  StepWeights step_weights(const StepStatistics& statistics, double length_in_nodes, double hessian_scale) const {
    const double node = mean_spacing(grid());
    const double bending = statistics.information * std::pow(length_in_nodes * node, 4);
    const double membrane = 0.01 * bending / (node * node);
    const double norm = laplacian_norm(nodes_);
    return {static_cast<float>(hessian_scale), static_cast<float>(0.01 * statistics.information),
            static_cast<float>(bending), static_cast<float>(membrane),
            static_cast<float>((bending * norm + membrane) * norm / max_eigenvalue)};
  }

  Device& device_;
  const Problem& problem_;
  LevelPair level_;
  NodeGrid nodes_;
  double voxel_;
  bool is_finest_;
};

Solution coarse_to_fine(const StageContext& context, const Problem& problem, const Schedule& schedule,
                        Regularised which) {
  Solution solution;
  Field regularised;
  RegularisationLength regularisation(context.settings.smoothness, problem.min_regularisation_length);
  for (std::size_t i = 0; i < schedule.size(); ++i) {
    context.monitor.progress("registering", static_cast<double>(i) / static_cast<double>(schedule.size()));
    LevelFit fit(context, problem, schedule[i], i + 1 == schedule.size());
    const auto start = [&] {
      return followed_by(problem.start.displacements(context.device, fit.grid()), inverse(problem.affine));
    };
    std::optional<Field> anchor;
    if (which == Regularised::change) anchor = start();
    if (i > 0) regularised = resample(regularised, fit.grid());
    if (i == 0) regularised = anchor ? zero_field(context.device, fit.grid()) : start();
    solution.transform = std::make_unique<DenseTransform>(
        fit.minimise(regularised, anchor, regularisation, solution.history), problem.affine);
    regularisation.start_finer_level();
  }
  return solution;
}

}  // namespace

Optimiser gauss_newton(Schedule schedule, Regularised regularised) {
  return [levels = std::move(schedule), regularised](const StageContext& context, const Problem& problem) {
    return context.timed("diffeomorphic", [&] { return coarse_to_fine(context, problem, levels, regularised); });
  };
}

}  // namespace fieldwalk::image
