// MPI's collective operations among the ranks of a job, in a form that a failed rank cannot hang.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "base/error.h"
#include "base/host_array.h"
#include "comm/transport.h"
#include "compute/buffer.h"

namespace fieldwalk {

/// Unwinds the ranks that did not fail themselves.
class OtherRankFailed : public RunError {
 public:
  OtherRankFailed() : RunError("another rank failed") {}
};

/// Values for each rank, or from each, one rank's after another's.
template <class T>
struct PerRank {
  HostArray<T> values;
  std::vector<Index> counts;

  std::span<const T> of(int rank) const {
    return std::span(values).subspan(std::reduce(counts.begin(), counts.begin() + rank), counts[rank]);
  }
};

/// How a rank ended. Only the rank that is to report a fault is given its message back.
struct Outcome {
  int status = 0;
  std::string message;
};

/// The processes that share a job. All of them must make the same calls in the same order, and any call throws
/// OtherRankFailed once a rank has finalised with a fault. Values are copied by their bytes.
class Communicator {
 public:
  /// Without a transport, there is one rank.
  explicit Communicator(std::unique_ptr<Transport> transport = {});
  static Communicator& self();

  BlockDistribution distribution() const { return distribution_; }
  int rank() const { return distribution_.rank; }
  int size() const { return distribution_.ranks; }
  bool is_root() const { return distribution_.rank == 0; }
  bool is_serial() const { return distribution_.ranks == 1; }

  /// The lowest rank on this node.
  int node() const { return transport_ ? transport_->node() : 0; }

  /// Throws if another rank has failed. Any rank may ask at any time.
  void check_others() const;

  void barrier();

  /// Each rank does `work` once the one before has done it.
  void in_turn(const std::function<void()>& work);

  /// Every rank's values, of which all must have equally many.
  template <class T>
  std::vector<T> all_gather(std::span<const T> own) {
    std::vector<T> all(own.size() * size());
    gather_bytes(bytes_of(own), {reinterpret_cast<Byte*>(all.data()), all.size() * sizeof(T)});
    return all;
  }
  template <class T>
  std::vector<T> all_gather(const T& own) {
    return all_gather(std::span(&own, 1));
  }

  /// Sums are taken in the order of the ranks, so all get the same bits.
  template <class T>
  T all_reduce_sum(T own) {
    all_reduce_sum_each(std::span(&own, 1));
    return own;
  }
  template <class T>
  void all_reduce_sum_each(std::span<T> values) {
    if (is_serial()) return;
    const std::vector<T> all = all_gather(std::span<const T>(values));
    std::ranges::fill(values, T{});
    for (std::size_t i = 0; i < all.size(); ++i) values[i % values.size()] += all[i];
  }
  template <class T>
  T all_reduce_min(T own) {
    return std::ranges::min(all_gather(own));
  }
  template <class T>
  T all_reduce_max(T own) {
    return std::ranges::max(all_gather(own));
  }
  bool all_reduce_any(bool own) { return all_reduce_max(own ? 1 : 0) != 0; }

  /// Sends each rank its count of the values, and returns those that came.
  template <class T>
  PerRank<T> all_to_all(std::span<const T> values, const std::vector<Index>& counts) {
    std::vector<std::span<const Byte>> out;
    out.reserve(counts.size());
    for (const Index size : counts) out.push_back(bytes_of(std::exchange(values, values.subspan(size)).first(size)));
    return receive<T>(out);
  }

  /// The same for `counts` records of `width` words each, on a device. They pass through the host only if the
  /// transport cannot reach them there.
  Buffer<Uint32> all_to_all(const Buffer<Uint32>& words, int width, const std::vector<Index>& counts,
                            std::vector<Index>& arrivals);

  /// Sends the same values to every rank, or to the root alone.
  template <class T>
  PerRank<T> all_gather_v(std::span<const T> values) {
    return receive<T>(std::vector(size(), bytes_of(values)));
  }
  template <class T>
  PerRank<T> gather(std::span<const T> values) {
    std::vector<Index> counts(size());
    counts[0] = std::ssize(values);
    return all_to_all(values, counts);
  }

  /// The root's text.
  std::string broadcast(const std::string& text);

  /// The last call. A fault's status goes to all ranks. If some rank does not answer a fault in time, this returns
  /// nothing, and the process must end at once.
  std::optional<Outcome> finalise(Outcome own);

  std::size_t sent_bytes() const { return sent_bytes_; }
  Index rounds() const { return rounds_; }

  /// All the time within these calls, most of which is waiting for slower ranks.
  double seconds() const { return seconds_; }

 private:
  template <class T>
  static std::span<const Byte> bytes_of(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {reinterpret_cast<const Byte*>(values.data()), values.size_bytes()};
  }

  template <class T>
  PerRank<T> receive(const std::vector<std::span<const Byte>>& out) {
    PerRank<T> in{.counts = announce(out)};
    const std::vector<Index> sizes = in.counts;
    for (Index& count : in.counts) count /= Index{sizeof(T)};
    in.values.resize(std::reduce(in.counts.begin(), in.counts.end()));
    deliver(out, sizes, reinterpret_cast<Byte*>(in.values.data()));
    return in;
  }

  /// Every call begins with this swap of sizes, in which a rank that has failed takes part too. So none is left
  /// waiting.
  std::vector<Index> announce(const std::vector<std::span<const Byte>>& out);
  void deliver(const std::vector<std::span<const Byte>>& out, const std::vector<Index>& sizes, Byte* in);
  void gather_bytes(std::span<const Byte> own, std::span<Byte> all);

  std::unique_ptr<Transport> transport_;
  BlockDistribution distribution_;
  HostArray<Uint32> staged_out_, staged_in_;
  bool has_seen_failure_ = false;
  std::size_t sent_bytes_ = 0;
  Index rounds_ = 0;
  double seconds_ = 0;
};

}  // namespace fieldwalk
