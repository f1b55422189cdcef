#include "io/sph/particle_file.h"

#include <numeric>
#include <regex>

#include "base/error.h"
#include "io/sph/gadget_binary.h"
#include "io/sph/gadget_hdf5.h"

namespace fieldwalk::io {
namespace {

GadgetFile read_part(const Path& path) {
  require_readable(path);
  return blaming(path.string(), [&] {
    GadgetFile file = is_hdf5(path) ? read_gadget_hdf5(path) : read_gadget_binary(path);
    if (file.header.holds_entropy && file.header.counts[0] > 0)
      throw InputError("its header says that it holds entropies; write internal energies in their place");
    file.particles.counts = file.header.counts;
    file.particles.time = file.header.time;
    if (file.particles.size() > 0 || file.header.files < 2) sph::check_particles(file.particles);
    return file;
  });
}

Path first_part(const Path& path) {
  const Path numbered = Path(path).replace_extension(".0" + path.extension().string());
  for (const Path& candidate : {path, numbered, Path(path) += ".0", Path(path) += ".0.hdf5"}) {
    if (exists(candidate)) return candidate;
  }
  return path;
}

std::vector<GadgetFile> read_all_parts(const Path& one, const GadgetHeader& header) {
  std::smatch pieces;
  const std::string name = one.filename();
  if (!std::regex_match(name, pieces, std::regex(R"((.*\.)\d+(\.hdf5|\.h5|))"))) {
    throw InputError(
        "{}: is one of {} files of a snapshot, but its name does not end in a number, as NAME.0 and "
        "NAME.0.hdf5 do",
        one.string(), header.files);
  }
  std::vector<GadgetFile> parts;
  for (Index number = 0; number < header.files; ++number) {
    const Path path = one.parent_path() / fmt::format("{}{}{}", pieces.str(1), number, pieces.str(2));
    const GadgetHeader own = parts.emplace_back(read_part(path)).header;
    if (own.time != header.time || own.files != header.files)
      throw InputError("{}: its Time or its count of files differs from that of {}", path.string(), one.string());
  }
  return parts;
}

/// Each type of all the parts, and then the next type.
sph::Particles joined(const std::vector<GadgetFile>& parts) {
  sph::Particles all{parts.front().header.time};
  for (int type = 0; type < sph::particle_types; ++type) {
    for (const auto& [header, part] : parts) {
      const Index first = std::reduce(part.counts.begin(), part.counts.begin() + type);
      const Index count = part.counts[type];
      const auto append = [&](auto& to, const auto& from) {
        to.insert(to.end(), from.begin() + first, from.begin() + first + count);
      };
      all.counts[type] += count;
      append(all.positions, part.positions);
      append(all.velocities, part.velocities);
      append(all.masses, part.masses);
      append(all.ids, part.ids);
      if (type == 0) append(all.internal_energies, part.internal_energies);
    }
  }
  return all;
}

}  // namespace

ParticleFile read_particles(const Path& path) {
  const Path one = first_part(path);
  GadgetFile file = read_part(one);
  const GadgetHeader& header = file.header;
  if (header.files < 2) return {std::move(file.particles), header.notes};
  sph::Particles all = joined(read_all_parts(one, header));
  for (int type = 0; type < sph::particle_types; ++type) {
    if (all.counts[type] == header.totals[type]) continue;
    throw InputError("{}: its {} files hold {} particles of type {}, but its header promises {}", one.string(),
                     header.files, all.counts[type], type, header.totals[type]);
  }
  return {std::move(all), header.notes};
}

}  // namespace fieldwalk::io
