#include "geo/samples.h"

#include "base/text.h"
#include "spatial/search.h"

namespace fieldwalk::geo {
namespace {

template <class Predicate>
Samples selected(const Samples& samples, const Predicate& is_kept) {
  Samples kept;
  for (Index i = 0; i < samples.size(); ++i) {
    if (!is_kept(i)) continue;
    kept.positions.push_back(samples.positions[i]);
    kept.values.push_back(samples.values[i]);
    if (!samples.holes.empty()) kept.holes.push_back(samples.holes[i]);
  }
  return kept;
}

}  // namespace

Samples merge_coincident(Device& device, Monitor& monitor, const Samples& samples) {
  constexpr double coincident = 0.001;
  const std::vector<int> firsts = group_close_points(device, samples.positions, coincident);
  Samples averaged = samples;
  std::vector<int> counts(samples.size());
  std::vector<std::string> places;
  for (Index i = 0; i < samples.size(); ++i) {
    const int first = firsts[i];
    const Vec3d at = samples.positions[first];
    if (++counts[first] == 2) places.push_back(fmt::format("({:.3f}, {:.3f}, {:.3f})", at.x, at.y, at.z));
    averaged.values[first] += (samples.values[i] - averaged.values[first]) / counts[first];
  }
  if (!places.empty()) {
    monitor.warn(fmt::format("samples within {} of each other were averaged at {} places: {}", coincident,
                             places.size(), list_some(places, 3)));
  }
  return selected(averaged, [&](Index i) { return firsts[i] == i; });
}

Solid make_domain(Device& device, Monitor& monitor, const HostMesh& mesh) {
  const MeshMeasures measures = measure(mesh);
  if (!(measures.gap_area < 0.05 * measures.area)) {
    throw InputError(
        "the solid is far from closed: it has {} open edges, around {:.3g} of its area of {:.3g}; close it first",
        measures.open_edges, measures.gap_area, measures.area);
  }
  if (measures.open_edges > 0) {
    monitor.warn(fmt::format("the solid has {} open edges; inside and outside are uncertain only next to them",
                             measures.open_edges));
  }
  return {device, mesh};
}

Samples keep_inside(Device& device, const Solid& solid, const Samples& samples) {
  const HostArray<Byte> is_inside = solid.contains(upload(device, samples.positions)).download();
  Samples kept = selected(samples, [&](Index i) { return is_inside[i] != 0; });
  if (kept.size() == 0)
    throw InputError("none of the {} samples lies inside the solid; check that they share coordinates", samples.size());
  return kept;
}

}  // namespace fieldwalk::geo
