#include "sph/analysis/power_spectrum.h"

#include <set>

#include "base/statistics.h"
#include "compute/algorithms.h"
#include "compute/fourier.h"
#include "compute/launch.h"
#include "sph/analysis/power_spectrum.kernel.h"
#include "sph/particles/mesh.h"

namespace fieldwalk::sph {
namespace {

/// Gas and dark matter start on a lattice each, and only their masses tell them apart in a caller's arrays. If no mass
/// is that of a quarter of the particles, all count.
Index count_of_commonest(const HostArray<double>& masses) {
  const Index count = std::ssize(masses);
  std::set<double> sampled;
  for (Index i = 0; i < count; i += sample_stride(count, 32)) sampled.insert(masses[i]);
  Index commonest = 0;
  for (const double mass : sampled) commonest = max<Index>(commonest, std::ranges::count(masses, mass));
  return 4 * commonest >= count ? commonest : count;
}

int default_cells(const BoxedMatter& matter) {
  return static_cast<int>(clamp(cells_for(matter.sides, count_of_commonest(matter.masses.download()), 2), 8.0, 1e5));
}

}  // namespace

PowerSpectrum power_spectrum(const BoxedMatter& matter, std::optional<int> given_cells) {
  Device& device = matter.device();
  const Index count = matter.positions.size();
  const double mass = reduce(matter.masses, Reduction::sum);
  if (!(mass > 0)) throw InputError("the particles have no mass, and so no power spectrum");
  Buffer<float> fractions(device, count), squares(device, count);
  launch(device, list_mass_fractions, count, 1 / mass, matter.masses, fractions, squares);
  const int cells = given_cells ? *given_cells : default_cells(matter);
  const MeshShape mesh = mesh_over(matter.sides, cells);
  Buffer<Complex> modes = masses_on(mesh, sort_bodies(matter.positions, fractions));
  FourierTransform(device, paired_size(mesh.size)).apply(modes);

  const double longest = largest_component(mesh.sides);
  const auto shells = static_cast<Index>(0.35 * cells);
  const Index items = shells * mesh.size.z;
  Buffer<double> rows(device, 3 * items);
  launch(device, sum_shells, items, mesh.size, longest / mesh.sides, items, modes, rows);
  const std::vector<double> sums = reduce_rows(rows, Reduction::sum, 3 * shells);
  const double volume = volume_of(matter.sides * matter.length_unit);
  PowerSpectrum spectrum{.shot_noise = volume * reduce(squares, Reduction::sum)};
  for (Index shell = 0; shell < shells; ++shell) {
    spectrum.modes.push_back(sums[shell]);
    spectrum.k.push_back(2 * FW_PI / (longest * matter.length_unit) * sums[shells + shell] / sums[shell]);
    spectrum.power.push_back(volume * sums[2 * shells + shell] / sums[shell]);
  }
  return spectrum;
}

}  // namespace fieldwalk::sph
