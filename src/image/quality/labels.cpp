#include "image/quality/labels.h"

#include <set>

#include "base/statistics.h"
#include "spatial/search.h"

namespace fieldwalk::image {
namespace {

int label_of(float value) { return std::isnan(value) ? 0 : static_cast<int>(value); }

struct LabelledRegion {
  Index voxels = 0, shared_voxels = 0;
  std::vector<Vec3d> surface;
};

/// An axis of one voxel has no faces, so a 2-D region's surface is its outline.
bool is_on_surface(const HostVolume& labels, Index at, Int3 voxel) {
  Index stride = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const int place = component(voxel, axis);
    const int size = component(labels.grid.size, axis);
    if (size > 1 && (place == 0 || place == size - 1 || labels.values[at - stride] != labels.values[at] ||
                     labels.values[at + stride] != labels.values[at]))
      return true;
    stride *= size;
  }
  return false;
}

/// Those of `labels`, with the voxels that each shares with the same label of `other`.
std::map<int, LabelledRegion> labelled_regions(const HostVolume& labels, const HostVolume& other) {
  std::map<int, LabelledRegion> regions;
  auto region = regions.end();
  for (Index at = 0; at < labels.grid.voxels(); ++at) {
    const int label = label_of(labels.values[at]);
    if (label == 0) continue;
    if (region == regions.end() || region->first != label) region = regions.try_emplace(label).first;
    ++region->second.voxels;
    if (other.values[at] == labels.values[at]) ++region->second.shared_voxels;
    if (const Int3 voxel = labels.grid.voxel(at); is_on_surface(labels, at, voxel))
      region->second.surface.push_back(labels.grid.position(voxel));
  }
  return regions;
}

std::vector<double> distances_to_nearest(const Tree& from, const Tree& to) {
  const HostArray<double> squares = find_nearest(to, from.points, 1).distances_squared.download();
  std::vector<double> distances(from.points.size());
  for (Index i = 0; i < std::ssize(distances); ++i) distances[i] = sqrt(squares[interleaved(i, 0, 1)]);
  return distances;
}

Agreement agreement_of(Device& device, const LabelledRegion& first, const LabelledRegion& second) {
  Agreement result{2 * static_cast<double>(first.shared_voxels) / static_cast<double>(first.voxels + second.voxels)};
  if (first.surface.empty() || second.surface.empty()) return result;
  const Tree first_tree = build_tree(upload(device, first.surface));
  const Tree second_tree = build_tree(upload(device, second.surface));
  std::vector<double> distances = distances_to_nearest(first_tree, second_tree);
  const std::vector<double> back = distances_to_nearest(second_tree, first_tree);
  result.hausdorff95 = max(percentile(distances, 95), percentile(back, 95));
  distances.insert(distances.end(), back.begin(), back.end());
  result.mean_surface_distance = mean(distances);
  return result;
}

}  // namespace

bool holds_labels(const HostVolume& volume) {
  return std::ranges::all_of(volume.values, [](float value) {
    return std::isnan(value) || (fabs(value) < 0x1p24f && value == static_cast<float>(label_of(value)));
  });
}

std::vector<int> labels_in(const HostVolume& labels) {
  std::set<int> found;
  int last = 0;
  for (const float value : labels.values) {
    if (label_of(value) != 0 && label_of(value) != last) found.insert(last = label_of(value));
  }
  return {found.begin(), found.end()};
}

HostVolume as_one_label(HostVolume mask, int label) {
  for (float& value : mask.values) value = value == 0 || std::isnan(value) ? 0 : static_cast<float>(label);
  return mask;
}

std::map<int, Agreement> compare_labels(Device& device, const HostVolume& first, const HostVolume& second) {
  std::map<int, LabelledRegion> of_first = labelled_regions(first, second);
  std::map<int, LabelledRegion> of_second = labelled_regions(second, first);
  for (const auto& [label, region] : of_second) of_first.try_emplace(label);
  std::map<int, Agreement> agreements;
  for (const auto& [label, region] : of_first) agreements[label] = agreement_of(device, region, of_second[label]);
  return agreements;
}

}  // namespace fieldwalk::image
