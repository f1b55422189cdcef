#include "comm/route.h"

#include <bit>

#include "comm/route.kernel.h"
#include "compute/launch.h"

namespace fieldwalk {
namespace {

struct Groups {
  Buffer<int> places;
  std::vector<Index> counts;
};

/// The places, from `first` on, in the order of their ranks.
Groups group_by_rank(int ranks, Buffer<Uint64> destinations, Index first) {
  Device& device = destinations.device();
  Groups groups{sequence(device, destinations.size(), 1, first), std::vector<Index>(ranks)};
  sort_pairs(destinations, groups.places, {.end = static_cast<int>(std::bit_width(Uint32(ranks)))});
  Buffer<Index> firsts(device, ranks + 1);
  launch(device, find_first_of_ranks, firsts.size(), destinations.size(), destinations, firsts);
  const HostArray<Index> starts = firsts.download();
  for (int rank = 0; rank < ranks; ++rank) groups.counts[rank] = starts[rank + 1] - starts[rank];
  return groups;
}

}  // namespace

Route Route::by_rank(Communicator& comm, Buffer<Uint64> destinations) {
  Groups groups = group_by_rank(comm.size(), std::move(destinations), 0);
  return {comm, std::move(groups.places), std::move(groups.counts)};
}

void Route::return_flags(const Buffer<int>& extended, Buffer<int>& own) const {
  Device& device = places_.device();
  own.copy_from(extended, 0, own.size(), 0);
  Message flags({extended}, sequence(device, arrived(), 1, own.size()));
  flags.exchange(*comm_, arrivals_);
  launch(device, raise_flags, places_.size(), places_, flags.unpacked<int>(0), own);
}

Handover::Handover(Communicator& comm, const Buffer<Uint64>& destinations, Range elements,
                   const std::vector<FieldView>& fields)
    : comm_(&comm) {
  auto [places, counts] =
      group_by_rank(comm.size(), slice(destinations, elements.first, elements.count), elements.first);
  const Range own{std::reduce(counts.begin(), counts.begin() + comm.rank()), std::exchange(counts[comm.rank()], 0)};
  staying_ = slice(places, own.first, own.count);
  counts_ = std::move(counts);
  message_ = std::make_unique<Message>(
      fields, joined(places.front(own.first), slice(places, own.end(), places.size() - own.end())));
}

}  // namespace fieldwalk
