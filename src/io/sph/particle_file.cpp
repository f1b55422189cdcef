#include "io/sph/particle_file.h"

#include "base/error.h"
#include "io/sph/gadget_binary.h"
#include "io/sph/gadget_hdf5.h"

namespace fieldwalk::io {

sph::Particles read_particles(const Path& path, Monitor& monitor) {
  require_readable(path);
  return blaming(path.string(), [&] {
    auto [header, particles] = is_hdf5(path) ? read_gadget_hdf5(path) : read_gadget_binary(path);
    if (header.files > 1)
      throw InputError("it is one of {} files of a snapshot; join them into one first", header.files);
    if (header.box_size > 0) {
      monitor.warn(
          fmt::format("{} has a BoxSize of {:g}, but the boundaries are open", path.string(), header.box_size));
    }
    particles.counts = header.counts;
    particles.time = header.time;
    sph::check_particles(particles);
    return std::move(particles);
  });
}

}  // namespace fieldwalk::io
