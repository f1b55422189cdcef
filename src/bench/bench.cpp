#include "bench/bench.h"

#include "base/statistics.h"
#include "bench/ceilings.kernel.h"
#include "compute/launch.h"

namespace fieldwalk::bench {

double median_seconds(Device& device, const std::function<void()>& work) {
  const auto timed = [&] {
    device.synchronise();
    const Stopwatch watch;
    work();
    device.synchronise();
    return watch.seconds();
  };
  timed();
  std::vector<double> times;
  for (const Stopwatch all; times.size() < 9 && all.seconds() < 2;) times.push_back(timed());
  return percentile(times, 50);
}

std::vector<double> probe_errors(Index count, Index probes, const std::function<double(Index)>& error) {
  std::vector<double> errors(probes);
#pragma omp parallel for schedule(dynamic)
  for (Index i = 0; i < probes; ++i) {
    const double value = error(probe_place(count, i));
    errors[i] = std::isnan(value) ? INFINITY : value;
  }
  return errors;
}

double worst_error(Index count, Index probes, const std::function<double(Index)>& error) {
  return std::ranges::max(probe_errors(count, probes, error));
}

Ceilings measure_ceilings(Device& device, double shrink) {
  const Index bytes = static_cast<Index>(0x1p30 / max(shrink, 1.0));
  auto from = Buffer<Byte>::zeros(device, bytes);
  Buffer<Byte> to(device, bytes);
  const HostArray<Byte> host(bytes / 4, 0);
  const Index groups = Index{64} * device.info().resident_groups;
  Buffer<float> sums(device, groups * FW_LANES);
  const auto rate = [&](Index amount, const std::function<void()>& work) {
    return static_cast<double>(amount) / median_seconds(device, work);
  };
  return {rate(2 * bytes, [&] { to.copy_from(from, 0, from.size(), 0); }),
          rate(std::ssize(host), [&] { from.upload(host); }),
          rate(2 * sums.size() * chains * chain_length, [&] { launch(device, multiply_add, groups, 0.5f, sums); })};
}

}  // namespace fieldwalk::bench
