#include "mesh/mesh.h"

#include <array>
#include <map>

namespace fieldwalk {
namespace {

/// From each open edge's start to its end. As many leave a vertex as arrive, so they form loops.
std::multimap<int, int> find_open_edges(const HostMesh& mesh) {
  std::map<std::pair<int, int>, int> surplus;
  for (const Int3& triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const int from = component(triangle, corner);
      const int to = component(triangle, (corner + 1) % 3);
      if (from != to) surplus[std::minmax(from, to)] += from < to ? 1 : -1;
    }
  }
  std::multimap<int, int> open;
  for (const auto& [edge, count] : surplus) {
    for (int i = 0; i < std::abs(count); ++i) open.insert(count > 0 ? edge : std::pair(edge.second, edge.first));
  }
  return open;
}

}  // namespace

void add_fan(std::vector<Vec3d>& corners, std::span<const Vec3d> polygon) {
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    if (polygon[i] != polygon[i - 1] && polygon[i] != polygon[0] && polygon[i - 1] != polygon[0])
      corners.insert(corners.end(), {polygon[0], polygon[i - 1], polygon[i]});
  }
}

HostMesh weld(std::span<const Vec3d> corners) {
  HostMesh mesh;
  std::map<std::array<double, 3>, int> numbers;
  const auto vertex = [&](Vec3d corner) {
    const auto [entry, is_new] = numbers.try_emplace({corner.x, corner.y, corner.z}, mesh.vertices.size());
    if (is_new) mesh.vertices.push_back(corner);
    return entry->second;
  };
  for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
    mesh.triangles.push_back({vertex(corners[i]), vertex(corners[i + 1]), vertex(corners[i + 2])});
  }
  return mesh;
}

HostMesh space_above(HostMesh surface, double ceiling) {
  for (Int3& triangle : surface.triangles) {
    const Vec3d corner = surface.vertices[triangle.x];
    if (cross(surface.vertices[triangle.y] - corner, surface.vertices[triangle.z] - corner).z > 0)
      std::swap(triangle.y, triangle.z);
  }
  const auto lifted = static_cast<int>(surface.vertices.size());
  HostMesh closed = surface;
  for (const Vec3d& vertex : surface.vertices) closed.vertices.push_back({vertex.x, vertex.y, ceiling});
  for (const Int3& triangle : surface.triangles)
    closed.triangles.push_back(ints3(triangle.x, triangle.z, triangle.y) + lifted);
  for (const auto& [from, to] : find_open_edges(surface)) {
    closed.triangles.push_back({to, from, from + lifted});
    closed.triangles.push_back({to, from + lifted, to + lifted});
  }
  return closed;
}

MeshMeasures measure(const HostMesh& mesh) {
  const auto area_vector = [&](int a, int b, int c) {
    return cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]) / 2.0;
  };
  MeshMeasures measures;
  for (const Int3& triangle : mesh.triangles) {
    const Vec3d area = area_vector(triangle.x, triangle.y, triangle.z);
    measures.area += length(area);
    measures.volume += dot(mesh.vertices[triangle.x] - mesh.vertices[0], area) / 3;
  }
  std::multimap<int, int> open = find_open_edges(mesh);
  measures.open_edges = std::ssize(open);
  while (!open.empty()) {
    const int start = open.begin()->first;
    Vec3d spanned{};
    for (int at = start; open.contains(at);) {
      const int next = open.extract(at).mapped();
      spanned += area_vector(start, at, next);
      at = next;
    }
    measures.gap_area += length(spanned);
  }
  return measures;
}

}  // namespace fieldwalk
