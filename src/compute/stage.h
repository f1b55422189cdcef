// Times the stages of a job.
#pragma once

#include <string_view>

#include "base/monitor.h"
#include "compute/device.h"

namespace fieldwalk {

/// Does `work`, waits for the device, and adds the time to the monitor's stage of that name.
template <class Work>
auto timed_stage(Device& device, Monitor& monitor, std::string_view name, const Work& work) {
  const Stopwatch watch;
  const auto finish = [&] {
    device.synchronise();
    monitor.add_time(name, watch.seconds());
  };
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    finish();
  } else {
    auto result = work();
    finish();
    return result;
  }
}

/// The same for stages that are so short that waiting for each would slow them. Their times reach the monitor later.
class StageTimer {
 public:
  explicit StageTimer(Device& device) : device_(device), timeline_(device.make_timeline()) {}

  /// Stages must not nest.
  template <class Work>
  auto timed(const char* name, const Work& work) {
    if (marks_ == 0 || device_.operations() != operations_at_mark_) mark();
    const int begin = marks_ - 1;
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      stages_.push_back({name, begin, mark()});
    } else {
      auto result = work();
      stages_.push_back({name, begin, mark()});
      return result;
    }
  }

  /// Waits for the stages since the last call.
  void report(Monitor& monitor) {
    marks_ = 0;
    for (const auto& [name, begin, end] : std::exchange(stages_, {}))
      monitor.add_time(name, timeline_->seconds_between(begin, end));
  }

 private:
  struct Stage {
    const char* name;
    int begin, end;
  };

  int mark() {
    operations_at_mark_ = device_.operations();
    timeline_->mark(marks_);
    return marks_++;
  }

  Device& device_;
  std::unique_ptr<Timeline> timeline_;
  std::vector<Stage> stages_;
  int marks_ = 0;
  Index operations_at_mark_ = 0;
};

}  // namespace fieldwalk
