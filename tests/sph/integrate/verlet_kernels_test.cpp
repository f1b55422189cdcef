// The kernels take their kick and drift factors as arguments, so they serve an expanding space too.
#include "compute/launch.h"
#include "sph/integrate/verlet.kernel.h"
#include "support/testing.h"

namespace fieldwalk::sph {
namespace {

ON_EVERY_DEVICE(Factors);

/// With a scale factor a = exp(t), a drift is the integral of a^-2, and a kick that of a^-1. Each particle's step ends
/// at t = 0, the end of a cycle of 0.1.
TEST_P(Factors, EachParticleDriftsAndIsKickedByTheIntegralsOverItsOwnStep) {
  constexpr double span = 0.1;
  const auto series = [](double n) { return StepFactor{span, n * span * span / 2, n * n * std::pow(span, 3) / 6}; };
  const StepFactors factors{1, series(2), series(1), series(0)};
  const std::vector starts{0.5, 0.75};
  Buffer<double> phases = upload(device(), starts);
  auto positions = Buffer<Vec3d>::zeros(device(), 2);
  Buffer<Vec3d> velocities = upload(device(), std::vector(2, vec3d(1, 0, 0)));
  Buffer<Vec4> rates = upload(device(), std::vector(2, vec4(vec3(0, 1, 0), 0)));
  Buffer<Vec3d> drifted(device(), 2);
  Buffer<float> max_timestep(device(), 2);
  launch(device(), drift_positions, 2, factors, phases, positions, velocities, rates, drifted);
  launch(device(), kick_velocities, 2, factors, 0, 0.025f, 1.0f, Buffer<float>(), Buffer<float>(), drifted,
         rates.clone(), Buffer<GasRates>(), Buffer<GasState>(), phases, positions, velocities, rates, max_timestep);
  for (int i = 0; i < 2; ++i) {
    const double elapsed = (1 - starts[i]) * span;
    EXPECT_NEAR(positions.read(i).x / (std::expm1(2 * elapsed) / 2), 1, 1e-4);
    EXPECT_NEAR(velocities.read(i).y / std::expm1(elapsed), 1, 1e-5);
  }
}

}  // namespace
}  // namespace fieldwalk::sph
