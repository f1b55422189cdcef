#include "sph/analysis/boxed_matter.h"

#include "compute/launch.h"
#include "sph/analysis/boxed_matter.kernel.h"
#include "sph/particles/model.h"

namespace fieldwalk::sph {

BoxedMatter::BoxedMatter(Buffer<Vec3d> given_positions, Buffer<double> given_masses, Vec3d box)
    : length_unit(power_of_two_near(largest_component(box))),
      sides(box / length_unit),
      positions(std::move(given_positions)),
      masses(std::move(given_masses)) {
  launch(device(), bring_into_box, positions.size(), 1 / length_unit, sides, positions);
}

}  // namespace fieldwalk::sph
