#include "io/sph/particle_file.h"

#include "io/sph/gadget_hdf5.h"
#include "sph/evrard.h"
#include "support/testing.h"

namespace fieldwalk::io {
namespace {

using testing::ElementsAre;

/// One gas particle with its own mass, and one star with the header's.
template <class Real, class Id>
std::string format_1(bool is_big_endian) {
  const auto bytes = [&]<class T>(std::initializer_list<T> values) {
    std::string text;
    for (const T& value : values) {
      text += bytes_of(&value, 1);
      if (is_big_endian) std::reverse(text.end() - sizeof(T), text.end());
    }
    return text;
  };
  const auto record = [&](const std::string& body) {
    const std::string length = bytes({static_cast<int>(body.size())});
    return length + body + length;
  };
  std::string header = bytes({1, 0, 0, 0, 1, 0}) + bytes({0.0, 0.0, 0.0, 0.0, 7.0, 0.0, 1.5});
  header.resize(256);
  const std::initializer_list<Real> six{1, 2, 3, 4, 5, 6};
  return record(header) + record(bytes(six)) + record(bytes(six)) + record(bytes({Id{11}, Id{12}})) +
         record(bytes({Real{2}})) + record(bytes({Real{0.5}}));
}

TEST(ParticleFile, ReadsFormatOneInEitherByteOrderAndWidth) {
  const ScratchFolder folder;
  Monitor monitor;
  for (const std::string& bytes : {format_1<float, Uint32>(false), format_1<double, Uint64>(true)}) {
    const sph::Particles particles = read_particles(folder.write("in.dat", bytes), monitor);
    EXPECT_EQ(particles.time, 1.5);
    EXPECT_THAT(particles.counts, ElementsAre(1, 0, 0, 0, 1, 0));
    EXPECT_EQ(particles.positions[1], vec3d(4, 5, 6));
    EXPECT_THAT(particles.ids, ElementsAre(11, 12));
    EXPECT_THAT(particles.masses, ElementsAre(2, 7));
    EXPECT_THAT(particles.internal_energies, ElementsAre(0.5));
    EXPECT_THAT([&] { read_particles(folder.write("cut.dat", bytes.substr(0, 300)), monitor); },
                is_refused("cut.dat", "cut short"));
  }
}

TEST(ParticleFile, ASnapshotReadsBackExactlyAndFaultsAreNamed) {
  const ScratchFolder folder;
  Monitor monitor;
  sph::Particles particles = sph::evrard_sphere(500);
  particles.counts = {300, 0, 200};
  particles.internal_energies.resize(300);
  particles.ids.back() = Uint64{1} << 60;
  write_gadget_hdf5(folder / "a.hdf5", {particles}, sph::Settings{});
  const sph::Particles read = read_particles(folder / "a.hdf5", monitor);
  EXPECT_TRUE(read.counts == particles.counts && read.positions == particles.positions && read.ids == particles.ids &&
              read.masses == particles.masses);

  EXPECT_THAT([&] { read_particles(folder.write("cut.hdf5", read_bytes(folder / "a.hdf5", 20000)), monitor); },
              is_refused("cut.hdf5", "cut short"));
  particles.positions[400].y = NAN;
  write_gadget_hdf5(folder / "b.hdf5", {particles}, {});
  EXPECT_THAT([&] { read_particles(folder / "b.hdf5", monitor); },
              is_refused("b.hdf5", "particle 401", "PartType2/Coordinates"));
}

}  // namespace
}  // namespace fieldwalk::io
