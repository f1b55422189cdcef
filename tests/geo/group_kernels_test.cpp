// geo's group kernels give on any device what they give on one thread.
#include "support/group_kernels.h"

#include "geo/kriging/kriging.h"
#include "geo/reserves/block_summary.h"
#include "geo/simulation/vecchia.h"
#include "geo/small_deposit.h"

namespace fieldwalk {
namespace {

void geo_work(Device& device, Outputs& out) {
  Monitor monitor;
  const geo::Samples samples = geo::scattered(20, 40);
  const geo::BlockModel model = geo::all_blocks({geo::mine, {10, 10, 10}, {4, 3, 3}});
  const geo::Search search{.max_samples = 8};
  out.add(geo::krige(device, monitor, samples, model, {geo::nested, {search}}).values);
  out.add(
      geo::krige(device, monitor, samples, model, {geo::nested, {search}, geo::drift_from({"x"}, {}, false)}).values);
  const geo::VecchiaCovariance covariance(device, monitor, samples.positions, {}, geo::nested, 4);
  Buffer<Vec4> vectors = upload(device, std::vector(2 * samples.size(), Vec4{1, 2, 3, 4}));
  covariance.colour(vectors);
  out.add(covariance.solve(vectors).download());
  const geo::Reserves reserves{{0.0, 0.5}};
  for (const geo::Method method : {geo::Method::turning_bands, geo::Method::sgs}) {
    const auto fields =
        geo::realise(device, samples, {samples.values()}, model, {{geo::nested}, search, {method, 4, 1, 12}});
    for (const std::vector<double>& field : fields) out.add(field);
    geo::GradeTonnage curve(reserves, 1);
    curve.add(device, fields[0], {});
    const geo::BlockSummary summary =
        geo::summarise(device, monitor, 5, 4, reserves, [&](Index row, Index first, std::span<float> grades) {
          std::copy_n(&fields[row][first], grades.size(), grades.begin());
        });
    out.add(std::array<double, 2>{curve.at(1).metal, summary.statistics[4].p90});
  }
}

ON_EVERY_DEVICE_AS(GeoGroupKernels, GroupKernelTest);

TEST_P(GeoGroupKernels, GiveWhatOneThreadDoes) { expect_as_on_one_thread(geo_work, {"geo"}); }

}  // namespace
}  // namespace fieldwalk
