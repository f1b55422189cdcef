#include "sph/workflow/forces.h"

#include "base/statistics.h"
#include "compute/algorithms.h"
#include "compute/launch.h"
#include "sph/gravity/gravity.h"
#include "sph/workflow/forces.kernel.h"

namespace fieldwalk::sph {

ForcesResult compute_forces(Device& device, Monitor& monitor, const Particles& particles, Settings settings,
                            Communicator& comm) {
  // Sinks are particles like any others here, and no step is taken.
  settings.sinks = false;
  settings.sink_density = settings.accretion_radius = settings.disc_alpha = {};
  settings.cooling.reset();
  const Simulation simulation(device, monitor, particles, settings, {.comm = &comm});
  return {simulation.settings(), simulation.snapshot(), {simulation.size(), simulation.peak_size()}};
}

StaticGravity static_gravity(Buffer<Vec3d> positions, const Buffer<double>& masses, Settings settings) {
  Device& device = positions.device();
  const Index count = positions.size();
  // Units change no result, so a few particles serve unless the softening depends on them.
  const Index stride = settings.softening ? sample_stride(count, 500) : sample_stride(count);
  const double radius = core_of(gather(positions, every_nth(device, count, stride)).download()).radius;
  complete_gravity(settings, count, radius);
  const Units units = units_for(radius, reduce(masses, Reduction::sum), 0, settings);
  Buffer<float> singles(device, count);
  launch(device, to_device_units, count, 1 / units.length, 1 / units.mass, masses, positions, singles);
  Buffer<Vec4> field;
  update_gravity(field, sort_bodies(positions, singles), {static_cast<float>(softening_of(settings, 1) / units.length)},
                 {settings, units});
  StaticGravity gravity{{device, 3 * count}, {device, count}};
  launch(device, gravity_in_user_units, count, units.acceleration(), units.specific_energy(), field,
         gravity.accelerations, gravity.potentials);
  return gravity;
}

}  // namespace fieldwalk::sph
