#include "comm/communicator.h"

#include <limits>

#include "base/stopwatch.h"

namespace fieldwalk {
namespace {

constexpr Index failed = -1;

/// How long a rank that has failed waits for the others to notice. They look whenever they report progress.
constexpr double patience = 30;
constexpr double for_ever = std::numeric_limits<double>::infinity();

/// A step's messages reuse their memory, since new pages cost more than the copy into them. Larger ones are rare.
std::span<Uint32> room_in(HostArray<Uint32>& kept, Index words) {
  constexpr Index most_kept = Index{32} << 20;
  if (std::ssize(kept) < words || std::ssize(kept) > most_kept) kept = HostArray<Uint32>(words + words / 8);
  return std::span(kept).first(words);
}

}  // namespace

Communicator::Communicator(std::unique_ptr<Transport> transport)
    : transport_(std::move(transport)), distribution_(transport_ ? transport_->distribution() : BlockDistribution{}) {}

Communicator& Communicator::self() {
  static Communicator one;
  return one;
}

void Communicator::check_others() const {
  if (transport_ && transport_->is_alarmed()) throw OtherRankFailed();
}

std::vector<Index> Communicator::announce(const std::vector<std::span<const Byte>>& out) {
  std::vector<Index> sizes(size());
  for (std::size_t to = 0; to < out.size(); ++to) sizes[to] = std::ssize(out[to]);
  if (!transport_) return sizes;
  if (has_seen_failure_) throw OtherRankFailed();
  const Stopwatch watch;
  std::vector<Index> coming(size());
  transport_->swap(sizes, coming, for_ever);
  seconds_ += watch.seconds();
  ++rounds_;
  has_seen_failure_ = std::ranges::count(coming, failed) > 0;
  if (has_seen_failure_) throw OtherRankFailed();
  return coming;
}

void Communicator::deliver(const std::vector<std::span<const Byte>>& out, const std::vector<Index>& sizes, Byte* in) {
  if (!transport_) {
    std::ranges::copy(out.front(), in);
    return;
  }
  const Stopwatch watch;
  std::vector<std::span<Byte>> places;
  for (int from = 0; from < size(); ++from) {
    places.emplace_back(std::exchange(in, in + sizes[from]), sizes[from]);
    sent_bytes_ += from == rank() ? 0 : out[from].size();
  }
  transport_->exchange(out, places);
  seconds_ += watch.seconds();
}

void Communicator::gather_bytes(std::span<const Byte> own, std::span<Byte> all) {
  if (!transport_) {
    std::ranges::copy(own, all.begin());
    return;
  }
  barrier();
  const Stopwatch watch;
  transport_->all_gather(own, all);
  sent_bytes_ += all.size() - own.size();
  seconds_ += watch.seconds();
}

Buffer<Uint32> Communicator::all_to_all(const Buffer<Uint32>& words, int width, const std::vector<Index>& counts,
                                        std::vector<Index>& arrivals) {
  Device& device = words.device();
  const bool is_direct = device.info().threads > 0 ||
                         (device.info().id.starts_with("cuda") && transport_ && transport_->takes_cuda_memory());
  const std::span<Uint32> staged_out = room_in(staged_out_, is_direct ? 0 : words.size());
  words.download(staged_out);
  const auto* next = static_cast<const Byte*>(is_direct ? words.memory() : static_cast<const void*>(staged_out.data()));
  const Index record_bytes = width * Index{sizeof(Uint32)};
  std::vector<std::span<const Byte>> out;
  out.reserve(counts.size());
  for (const Index count : counts)
    out.emplace_back(std::exchange(next, next + count * record_bytes), count * record_bytes);

  const std::vector<Index> sizes = announce(out);
  arrivals = sizes;
  for (Index& count : arrivals) count /= record_bytes;
  const Index total = width * std::reduce(arrivals.begin(), arrivals.end());
  // The device may be full. Only at a barrier can the others learn of that, once the sizes have been swapped. All ranks
  // pass it, since some may have another kind of device.
  Buffer<Uint32> in(device, total);
  const std::span<Uint32> staged_in = room_in(staged_in_, is_direct ? 0 : total);
  if (is_direct) device.synchronise();
  barrier();
  deliver(out, sizes, static_cast<Byte*>(is_direct ? in.memory() : staged_in.data()));
  in.upload(staged_in);
  return in;
}

void Communicator::barrier() { announce({}); }

void Communicator::in_turn(const std::function<void()>& work) {
  for (int turn = 0; turn < size(); ++turn) {
    if (turn == rank()) work();
    barrier();
  }
}

std::string Communicator::broadcast(const std::string& text) {
  const HostArray<char> letters = all_gather_v(std::span<const char>(text).first(is_root() ? text.size() : 0)).values;
  return {letters.begin(), letters.end()};
}

std::optional<Outcome> Communicator::finalise(Outcome own) {
  if (!transport_) return own;
  if (!has_seen_failure_) {
    // A rank that was only alarmed has no message, and waits for the one that has.
    const bool is_at_fault = !own.message.empty();
    if (is_at_fault) transport_->raise_alarm();
    std::vector<Index> unused(size());
    const std::vector<Index> marks(size(), own.status != 0 ? failed : 0);
    if (!transport_->swap(marks, unused, is_at_fault ? patience : for_ever)) return {};
  }
  has_seen_failure_ = false;
  const std::vector<int> statuses = all_gather(own.message.empty() ? 0 : own.status);
  const auto first = std::ranges::find_if(statuses, [](int status) { return status != 0; });
  if (first == statuses.end()) return own;
  if (first - statuses.begin() != rank()) return Outcome{*first};
  if (std::ranges::count(statuses, 0) > 0) own.message = fmt::format("rank {} of {}: {}", rank(), size(), own.message);
  return own;
}

}  // namespace fieldwalk
