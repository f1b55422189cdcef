#include "image/general/pose_search.h"

#include <numbers>
#include <queue>

#include "base/statistics.h"
#include "image/general/pose_search.kernel.h"
#include "image/transform/transform.h"

namespace fieldwalk::image {
namespace {

/// The lattice has rotations of up to two such steps, and the compass search goes on from there.
constexpr double rotation_step = 25 * std::numbers::pi / 180;

/// It maps a sample's place, which is measured from the object's centre.
struct Pose {
  Affine map;
  double score = 0;
};

/// Every voxel of the region, with its class of intensity.
struct Samples {
  Vec3d centre{};
  double radius = 0;  ///< The root mean square distance of the object from its centre.
  float first_bright = 0;
  std::vector<Vec4> all;
};

Samples samples_of(const HostVolume& scan, const HostArray<float>& region) {
  constexpr float classes = 12;
  const auto counts = [&](Index i) { return is_in_region(region[i]) && isfinite(scan.values[i]); };
  std::vector<std::pair<Vec3d, float>> listed;
  double sum = 0;
  for (Index i = 0; i < scan.grid.voxels(); ++i) {
    if (!counts(i)) continue;
    listed.emplace_back(scan.grid.position(scan.grid.voxel(i)), floor(classes * scan.values[i]));
    sum += listed.back().second;
  }
  Samples samples{.first_bright = static_cast<float>(0.7 * sum / static_cast<double>(listed.size()))};
  const auto is_bright = [&](const auto& sample) { return sample.second >= samples.first_bright; };
  const auto bright = static_cast<double>(std::ranges::count_if(listed, is_bright));
  for (const auto& sample : listed) samples.centre += is_bright(sample) ? sample.first / bright : Vec3d{};
  for (const auto& sample : listed) {
    const Vec3d place = sample.first - samples.centre;
    samples.radius += is_bright(sample) ? dot(place, place) / bright : 0;
    samples.all.push_back(vec4(to_vec3(place), sample.second));
  }
  samples.radius = sqrt(samples.radius);
  return samples;
}

class Scorer {
 public:
  /// It takes about `wanted` of the samples.
  Scorer(const Samples& samples, Index wanted, const Volume& other) : other_(other), list_{0, 0, samples.first_bright} {
    const Index available = std::ssize(samples.all);
    std::vector<Vec4> taken(min(wanted, available));
    for (Index i = 0; i < std::ssize(taken); ++i)
      taken[i] = samples.all[wanted < available ? probe_place(available, i) : i];
    std::ranges::stable_sort(taken, {}, &Vec4::w);
    list_.count = static_cast<int>(taken.size());
    for (const Vec4& sample : taken) list_.bright_count += sample.w >= list_.first_bright ? 1 : 0;
    samples_ = upload(other.values.device(), taken);
  }

  void score(std::span<Pose> poses) const {
    Device& device = samples_.device();
    const Affine to_index = other_.grid.to_index();
    std::vector<AffineFloat> maps(poses.size());
    std::ranges::transform(poses, maps.begin(), [&](const Pose& pose) { return to_float(to_index * pose.map); });
    Buffer<float> scores(device, std::ssize(maps));
    launch(device, score_poses, scores.size(), list_, other_.grid.size, samples_, other_.values.whole(),
           upload(device, maps), scores);
    const HostArray<float> values = scores.download();
    for (std::size_t i = 0; i < poses.size(); ++i) poses[i].score = isfinite(values[i]) ? values[i] : 0;
  }

 private:
  const Volume& other_;
  PoseSamples list_;
  Buffer<Vec4> samples_;
};

/// The unit vectors about which a scan may rotate, and those along which it may translate.
struct SearchAxes {
  std::vector<Vec3d> rotations, translations;

  explicit SearchAxes(const Grid& grid) {
    const Matrix3 axes = transpose(grid.to_world.linear * diagonal(1.0 / grid.spacing()));
    rotations = translations = {axes.x, axes.y, axes.z};
    if (grid.size.z > 1) return;
    rotations = {axes.z};
    translations.pop_back();
  }
};

/// Every rotation of the lattice, with the object's centre at places all over the other scan.
std::vector<Pose> lattice_of_poses(const Grid& other, const SearchAxes& search_axes, double spacing) {
  std::vector<Vec3d> rotations{{}};
  for (const Vec3d& axis : search_axes.rotations) {
    for (const Vec3d& before : std::vector(rotations)) {
      for (const double steps : {-2, -1, 1, 2}) rotations.push_back(before + axis * steps);
    }
  }
  std::erase_if(rotations, [](Vec3d steps) { return length(steps) > 2.1; });
  constexpr Index max_places = 2000;
  Grid places = other.coarsened(spacing);
  while (places.voxels() > max_places) places = other.coarsened(spacing *= 1.1);
  std::vector<Pose> poses;
  poses.reserve(rotations.size() * places.voxels());
  for (const Vec3d& steps : rotations) {
    const Matrix3 rotation = rotation_by(steps * rotation_step);
    for (Index i = 0; i < places.voxels(); ++i) poses.push_back({{rotation, places.position(places.voxel(i))}});
  }
  return poses;
}

/// The best poses that put the object at least `apart` from each other.
std::vector<Pose> best_distinct(const std::vector<Pose>& poses, std::size_t count, double radius, double apart) {
  std::vector<std::pair<double, std::size_t>> scores;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    if (poses[i].score > 0) scores.emplace_back(poses[i].score, i);
  }
  // Few of the many are ever looked at, so they are not all sorted.
  std::priority_queue ranked(scores.begin(), scores.end());
  std::vector<Pose> kept;
  for (; kept.size() < count && !ranked.empty(); ranked.pop()) {
    const Pose& pose = poses[ranked.top().second];
    const auto is_near = [&](const Pose& other) {
      const Matrix3 turn = pose.map.linear * transpose(other.map.linear);
      const double angle = std::acos(clamp((turn.x.x + turn.y.y + turn.z.z - 1) / 2, -1.0, 1.0));
      return std::hypot(length(pose.map.offset - other.map.offset), radius * angle) < apart;
    };
    if (std::ranges::none_of(kept, is_near)) kept.push_back(pose);
  }
  return kept;
}

void compass_search(std::vector<Pose>& poses, const Scorer& scorer, const SearchAxes& search_axes, double radius,
                    double first_step) {
  constexpr int rounds = 14;
  scorer.score(poses);
  std::vector<double> steps(poses.size(), first_step);
  const std::size_t moves = 2 * (search_axes.rotations.size() + search_axes.translations.size());
  for (int round = 0; round < rounds; ++round) {
    std::vector<Pose> trials;
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const Affine& map = poses[i].map;
      for (const double step : {-steps[i], steps[i]}) {
        for (const Vec3d& axis : search_axes.rotations)
          trials.push_back({{rotation_by(axis * (step / radius)) * map.linear, map.offset}});
        for (const Vec3d& axis : search_axes.translations) trials.push_back({{map.linear, map.offset + axis * step}});
      }
    }
    scorer.score(trials);
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const Pose best = std::ranges::max(std::span(trials).subspan(i * moves, moves), {}, &Pose::score);
      if (best.score > poses[i].score) {
        poses[i] = best;
      } else {
        steps[i] /= 2;
      }
    }
  }
}

}  // namespace

std::vector<Affine> search_poses(const Volume& sampled, const Volume& region, const Volume& other, std::size_t count) {
  const Samples samples = samples_of(download(sampled), region.values.download());
  if (!(samples.radius > 0)) return {};
  const SearchAxes search_axes(other.grid);
  const double step = samples.radius / 3;
  std::vector<Pose> poses = lattice_of_poses(other.grid, search_axes, step);
  Scorer(samples, 500, other).score(poses);
  poses = best_distinct(poses, 40, samples.radius, 1.2 * step);
  compass_search(poses, Scorer(samples, 2000, other), search_axes, samples.radius, step / 2);
  std::vector<Affine> maps;
  for (const Pose& pose : best_distinct(poses, count, samples.radius, step))
    maps.push_back(pose.map * translation(-samples.centre));
  return maps;
}

}  // namespace fieldwalk::image
