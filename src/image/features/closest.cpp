#include "image/features/closest.h"

#include "compute/launch.h"
#include "image/features/closest.kernel.h"

namespace fieldwalk::image {
namespace {

Buffer<float> boxes_around(const Buffer<float>& blocks, int block_floats) {
  const Index count = blocks.size() / block_floats;
  const Index box_blocks = ceil_div(count, FW_LANES);
  Buffer<float> boxes(blocks.device(), box_blocks * box_block_floats);
  launch(blocks.device(), bound_blocks, box_blocks * FW_LANES, count, block_floats, blocks, boxes);
  return boxes;
}

}  // namespace

ClosestPoints::ClosestPoints(const Buffer<Vec3d>& points, Vec3d centre)
    : centre_(centre), count_(static_cast<int>(points.size())) {
  const Index blocks = ceil_div(count_, FW_LANES);
  points_ = {points.device(), blocks * point_block_floats};
  launch(points.device(), fill_point_blocks, blocks * FW_LANES, count_, centre, points, points_);
  small_boxes_ = boxes_around(points_, point_block_floats);
  large_boxes_ = boxes_around(small_boxes_, box_block_floats);
}

void ClosestPoints::find(const Buffer<Vec3d>& queries, const Affine& map, Buffer<int>& closest) const {
  Device& device = queries.device();
  const Affine to_offsets = translation(-centre_) * map;
  if (closest.size() == 0) {
    closest = {device, queries.size()};
    launch(device, guess_closest, queries.size(), to_offsets, count_, points_, queries, closest);
  }
  launch(device, find_closest, queries.size(), to_offsets, count_, points_, small_boxes_, large_boxes_, queries,
         closest);
}

}  // namespace fieldwalk::image
