#include "cli/sph/run_writer.h"

#include "io/csv_writer.h"
#include "io/sph/gadget_hdf5.h"

namespace fieldwalk::cli {
namespace {

void write_log(const io::Path& path, const std::vector<sph::Totals>& log) {
  constexpr std::string_view header =
      "time,kinetic,thermal,potential,total,radiated,momentum_x,momentum_y,momentum_z,"
      "angular_momentum_x,angular_momentum_y,angular_momentum_z";
  io::write_csv(path, header, std::ssize(log), [&](io::CsvRow& row, Index i) {
    const sph::Totals& now = log[i];
    row << now.time << now.kinetic << now.thermal << now.potential << now.energy() << now.radiated << now.momentum
        << now.angular_momentum;
  });
}

}  // namespace

std::string snapshot_name(Index number) { return fmt::format("snapshot_{:03}.hdf5", number); }

void RunWriter::save(std::optional<sph::Snapshot> snapshot, io::SavedRun run) {
  wait();
  writing_ = std::async(std::launch::async, &RunWriter::write, this, std::move(snapshot), std::move(run));
}

void RunWriter::wait() {
  if (writing_.valid()) writing_.get();
}

void RunWriter::write(const std::optional<sph::Snapshot>& snapshot, const io::SavedRun& run) {
  const auto stage = [&](const std::string& name, const auto& write_file) {
    const io::Path path = folder_.stage(name);
    write_file(path);
    io::force_to_disk(path);
  };
  // Files are published in this order, so a checkpoint never counts a snapshot that is missing.
  if (snapshot) {
    stage(snapshot_name(run.record.snapshots - 1),
          [&](const io::Path& path) { io::write_gadget_hdf5(path, *snapshot, settings_, units_); });
  }
  stage("energy.csv", [&](const io::Path& path) { write_log(path, run.record.log); });
  stage(checkpoint_name, [&](const io::Path& path) { io::write_checkpoint(path, run); });
  folder_.publish();
}

}  // namespace fieldwalk::cli
