// The table follows from one rule: on each face, a segment cuts off each run of inside corners. Two cubes that share
// a face agree on it, so the surface has no holes, unlike that of Lorensen and Cline's table.
#include "mesh/cube_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

namespace fieldwalk {
namespace {

int edge_between(int a, int b) { return 8 * std::countr_zero(static_cast<unsigned>(a ^ b)) + (a & b); }

/// Anticlockwise as seen from outside the cube.
std::array<int, 4> face_corners(int axis, int side) {
  const int base = side << axis;
  const int u = 1 << (axis + 2 - side) % 3;
  const int v = 1 << (axis + 1 + side) % 3;
  return {base, base | u, base | u | v, base | v};
}

/// From each crossed edge to the next along the surface's rim.
std::map<int, int> rim_segments(int inside_corners) {
  std::map<int, int> next;
  for (int face = 0; face < 6; ++face) {
    const std::array<int, 4> corners = face_corners(face / 2, face % 2);
    const auto inside = [&](int i) { return (inside_corners >> corners[i % 4] & 1) != 0; };
    const auto edge_after = [&](int i) { return edge_between(corners[i % 4], corners[(i + 1) % 4]); };
    for (int entry = 0; entry < 4; ++entry) {
      if (inside(entry) || !inside(entry + 1)) continue;
      int exit = entry + 1;
      while (inside(exit + 1)) ++exit;
      next[edge_after(entry)] = edge_after(exit);
    }
  }
  return next;
}

bool share_face(int a, int b) { return (~(a ^ b) & 7 & ~(1 << a / 8) & ~(1 << b / 8)) != 0; }

/// A diagonal that lay in a face could be drawn by the neighbouring cube too, and four triangles would meet there.
void turn_to_inner_fan(std::vector<int>& loop) {
  for (std::size_t turn = 0; turn < loop.size(); ++turn) {
    if (std::none_of(loop.begin() + 2, loop.end() - 1, [&](int edge) { return share_face(loop[0], edge); })) return;
    std::ranges::rotate(loop, loop.begin() + 1);
  }
}

}  // namespace

std::vector<int> make_cube_table() {
  std::vector<int> table;
  for (int inside_corners = 0; inside_corners < 256; ++inside_corners) {
    std::vector<int> entry{0};
    for (std::map<int, int> next = rim_segments(inside_corners); !next.empty();) {
      std::vector<int> loop;
      for (int edge = next.begin()->first; next.contains(edge); edge = next.extract(edge).mapped())
        loop.push_back(edge);
      turn_to_inner_fan(loop);
      for (std::size_t i = 2; i < loop.size(); ++i, ++entry[0])
        entry.insert(entry.end(), {loop[0], loop[i - 1], loop[i]});
    }
    entry.resize(cube_case_width);
    table.insert(table.end(), entry.begin(), entry.end());
  }
  return table;
}

}  // namespace fieldwalk
