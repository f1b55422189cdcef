#include "partition/route.h"

namespace fieldwalk {
namespace {

Buffer<int> places_of(Device& device, int rank, std::span<const int> destinations, Index first) {
  std::vector<int> places;
  for (Index i = 0; i < std::ssize(destinations); ++i) {
    if (destinations[i] == rank) places.push_back(static_cast<int>(first + i));
  }
  return upload(device, places);
}

std::vector<int> without(int rank, std::span<const int> destinations) {
  std::vector<int> others(destinations.size());
  std::ranges::replace_copy(destinations, others.begin(), rank, -1);
  return others;
}

}  // namespace

Route Route::by_rank(Ranks& ranks, Device& device, std::span<const int> destinations, Index first) {
  std::vector<Index> counts(ranks.count());
  for (const int rank : destinations) {
    if (rank >= 0) ++counts[rank];
  }
  std::vector<Index> next(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), next.begin(), Index{0});
  HostArray<int> places(next.back() + counts.back());
  for (Index i = 0; i < std::ssize(destinations); ++i) {
    if (destinations[i] >= 0) places[next[destinations[i]]++] = static_cast<int>(first + i);
  }
  return {ranks, upload(device, places), std::move(counts)};
}

void Route::return_flags(const Buffer<int>& extended, Buffer<int>& own) const {
  Device& device = places_.device();
  own.copy_from(extended, 0, own.size(), 0);
  HostArray<int> copies(extended.size() - own.size());
  extended.download(copies, own.size());
  const Buffer<int> flagged = gather(places_, places_of(device, 1, ranks_->exchange<int>(copies, arrivals_).values, 0));
  scatter(sequence(device, flagged.size(), 0, 1), flagged, own);
}

Handover::Handover(Ranks& ranks, Device& device, std::span<const int> destinations, Index first)
    : staying_(places_of(device, ranks.rank(), destinations, first)),
      leaving_(Route::by_rank(ranks, device, without(ranks.rank(), destinations), first)) {}

}  // namespace fieldwalk
