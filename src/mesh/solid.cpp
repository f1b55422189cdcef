#include "mesh/solid.h"

#include "compute/algorithms.h"
#include "compute/launch.h"
#include "mesh/solid.kernel.h"

namespace fieldwalk {

Solid::Solid(Device& device, const HostMesh& mesh) {
  std::vector<Vec3d> centres;
  std::vector<Corners> corners;
  for (const Int3& triangle : mesh.triangles) {
    const Vec3d a = mesh.vertices[triangle.x];
    const Vec3d b = mesh.vertices[triangle.y];
    const Vec3d c = mesh.vertices[triangle.z];
    const Vec3d centre = centres.emplace_back((a + b + c) / 3.0);
    corners.push_back({to_vec3(a - centre), to_vec3(b - centre), to_vec3(c - centre)});
  }
  constexpr int leaf_size = 4;  // An exact triangle costs several nodes.
  tree_ = build_tree(upload(device, centres), leaf_size);
  corners_ = gather(upload(device, corners), tree_.order);
  patches_ = {device, tree_.nodes.size()};
  for (const SizeClass pass : size_classes(tree_))
    launch(device, sum_patches, patches_.size(), pass, tree_.nodes, tree_.points, corners_, patches_);
}

Buffer<Byte> Solid::contains(const Buffer<Vec3d>& points) const {
  Buffer<Byte> inside(tree_.device(), points.size());
  launch(tree_.device(), test_inside, points.size(), tree_.nodes, patches_, tree_.points, corners_, points, inside);
  return inside;
}

}  // namespace fieldwalk
