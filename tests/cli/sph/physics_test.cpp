// Sinks, the high-order scheme and the other physics through the commands: their files, resuming and ranks.
#include "base/statistics.h"
#include "sph/io/gadget_hdf5.h"
#include "sph/io/particle_file.h"
#include "sph/runs.h"
#include "support/ranks_test.h"

namespace fieldwalk::cli {
namespace {

/// An Evrard sphere whose dataset Tag has each particle's identifier, twice.
void write_tagged_sphere(const io::Path& path, Index count) {
  sph::Particles gas = sph::evrard_sphere(count);
  sph::Dataset& tags = gas.datasets.emplace_back(sph::Dataset{"Tag", 0, Element::uint8, 2});
  for (const Uint64 id : gas.ids) tags.bytes.insert(tags.bytes.end(), 2, static_cast<Byte>(id));
  io::write_gadget_hdf5(path, {gas}, {});
}

void expect_tags(const sph::Particles& particles) {
  const auto tags = std::ranges::find(particles.datasets, "Tag", &sph::Dataset::name);
  ASSERT_NE(tags, particles.datasets.end());
  ASSERT_EQ(std::ssize(tags->bytes), 2 * particles.gas());
  for (Index i = 0; i < particles.gas(); ++i) ASSERT_EQ(tags->bytes[2 * i + 1], static_cast<Byte>(particles.ids[i]));
}

const std::string collapse =
    " --scheme high-order --eos isothermal --sound-speed 0.2 --softening adaptive --sink-density 30 --max-step 0.1 ";

ON_EVERY_DEVICE_AS(SphPhysics, CommandTest);

TEST_P(SphPhysics, ARunWithSinksResumesToTheSameBytesAndItsDatasetsFollowTheGas) {
  SKIP_ON_SLOW_OPENCL();
  write_tagged_sphere(folder / "in.hdf5", 800);
  folder.write("run.toml", "disc_alpha = 0.01\npotentials = [{ type = 'plummer', mass = 0.1, scale = 1 }]\n");
  const std::string start = "sph run @in.hdf5 --config @run.toml" + collapse;
  run(start + "--until 0.9 -o @whole");
  run(start + "--until 0.77 -o @out");
  EXPECT_EQ(summary()["results"]["sinks"], 1);
  run("sph run @in.hdf5 --resume --until 0.9 -o @out");
  EXPECT_TRUE(bytes("out/snapshot_002.hdf5") == bytes("whole/snapshot_001.hdf5"));
  const sph::Particles end = io::read_particles(folder / "out/snapshot_002.hdf5").particles;
  EXPECT_LT(end.gas(), 600);
  expect_tags(end);
  const io::Table log = table_in("out/sinks.csv");
  EXPECT_DOUBLE_EQ(log.number(log.rows() - 1, log.column({"mass"})), end.masses.back());

  run("sph render @out/snapshot_002.hdf5 --field Tag:1 --pixels 64 -o @tags.png");
  EXPECT_THAT([&] { run("sph render @out/snapshot_002.hdf5 --field Metals -o @none.png"); },
              is_refused("Metals", "Tag"));
}

TEST_P(SphPhysics, ARunFromASnapshotTakesItsSettingsButForThoseThatAreGiven) {
  run("sph init evrard -n 200 -o @in.hdf5");
  run("sph run @in.hdf5 --eos barotropic --sound-speed 0.137 --conductivity 0.1 --steps 1 -o @first");
  run("sph run @first/snapshot_001.hdf5 --kernel wendland2 --steps 1 -o @out");
  EXPECT_EQ(summary()["settings"]["sound_speed"], 0.137);
  EXPECT_EQ(summary()["settings"]["neighbours"], 100);
  EXPECT_THAT(summary()["warnings"].dump(), testing::HasSubstr("--eos barotropic"));
  run("sph run @first/snapshot_001.hdf5 --eos adiabatic --steps 1 -o @out --overwrite");
  EXPECT_EQ(summary()["settings"]["conductivity"], 0.1);
  EXPECT_TRUE(summary()["settings"]["sound_speed"].is_null());
}

TEST_P(SphPhysics, AResumedRunMayChangeItsOutputsAndAccuracyButNotItsPhysics) {
  run("sph init evrard -n 200 -o @in.hdf5");
  run("sph run @in.hdf5 --max-step 0.05 --until 0.1 -o @out");
  run("sph run @in.hdf5 --resume --until 0.3 --snapshot-every 0.1 --courant 0.2 -o @out");
  EXPECT_EQ(summary()["results"]["snapshots"], 4);
  EXPECT_THAT([&] { run("sph run @in.hdf5 --resume --until 1 --softening adaptive -o @out"); },
              is_refused("--softening is adaptive"));
}

TEST_P(SphPhysics, ATableOfTemperaturesCoolsInTheRunsUnits) {
  io::write_gadget_hdf5(folder / "in.hdf5", {sph::tube(5).particles}, {});
  folder.write("cooling.csv", "temperature,lambda\n1,1e-23\n1e9,1e-23\n");
  const std::string table = "no_gravity = true\nbox = [1, 1, 1]\nmax_step = 0.1\ncooling = { table = 'cooling.csv' }\n";
  folder.write("run.toml", table);
  const auto start = [&] { run("sph run @in.hdf5 --config @run.toml --until 0.1 -o @out"); };
  EXPECT_THAT(start, is_refused("cooling.csv", "units"));
  folder.write("run.toml", "no_gravity = true\n\npotentials = [{ type = 'nfw', mass = 1 }]\n");
  EXPECT_THAT(start, is_refused("run.toml, line 3", "scale is missing"));
  folder.write("run.toml", table + "units = { length = 1e20, mass = 1e36, speed = 1e7 }\n");
  start();
  const io::Table log = table_in("out/energy.csv");
  const double hydrogen = 0.76 * 1e-24 / 1.6726e-24;
  EXPECT_NEAR(log.number(1, log.column({"radiated"})) / (hydrogen * hydrogen * 1e-23 / 1e-24 * 1e12 / 1e14), 1, 0.01);
}

TEST_P(SphPhysics, ADriftOfTheEnergyIsWarnedOfAndAFinerAccuracyCuresIt) {
  sph::Particles pair = sph::particles_at({{0.95, 0, 0}, {-0.95, 0, 0}}, 1, {});
  pair.velocities = {{0, 0.115, 0}, {0, -0.115, 0}};
  io::write_gadget_hdf5(folder / "in.hdf5", {pair}, {});
  const std::string start =
      "sph run @in.hdf5 --until 6 --max-step 1 --softening 0.03 -o @out --overwrite --step-accuracy ";
  run(start + "0.3");
  EXPECT_THAT(summary()["warnings"].dump(), testing::HasSubstr("energy has drifted"));
  run(start + "0.001");
  EXPECT_TRUE(summary()["warnings"].empty());
}

ON_EVERY_DEVICE_AS(SphPhysicsRanks, RanksTest);

TEST_P(SphPhysicsRanks, SinksFormAndGrowAsOnOneRankAndResumeOnAnotherNumber) {
  write_tagged_sphere(folder / "in.hdf5", 1500);
  run("sph run @in.hdf5 --disc-alpha 0.01" + collapse + "--until 0.9 -o @alone");
  run_on(3, "sph run in.hdf5 --disc-alpha 0.01" + collapse + "--until 0.7 -o out");
  run_on(2, "sph run in.hdf5 --resume --until 0.9 -o out");
  const sph::Particles end = io::read_particles(folder / "out/snapshot_002.hdf5").particles;
  EXPECT_EQ(end.counts[sph::sink_type], 1);
  EXPECT_NEAR(end.masses.back(), io::read_particles(folder / "alone/snapshot_001.hdf5").particles.masses.back(), 0.02);
  EXPECT_NEAR(std::reduce(end.masses.begin(), end.masses.end()), 1, 1e-12);
  expect_tags(end);
}

TEST_P(SphPhysicsRanks, ColdCloudsOnDifferentRanksCollide) {
  sph::Particles gas = sph::particles_at(sph::tiled({{0.5, 0.5, 0.5}}, {6, 6, 12}, 1.0 / 6), 2, 1e-5);
  for (Index i = 0; i < gas.size(); ++i) {
    if (i >= 216) gas.positions[i] += vec3d(0.05, 0.05, 5);
    gas.velocities[i].z = i < 216 ? 1 : -1;
  }
  io::write_gadget_hdf5(folder / "in.hdf5", {gas}, {});
  run_on(2, "sph run in.hdf5 --no-gravity --until 400 --max-step 400 -o out");
  const HostArray<Vec3d> velocities = io::read_particles(folder / "out/snapshot_001.hdf5").particles.velocities;
  EXPECT_LT(std::accumulate(velocities.begin(), velocities.begin() + 216, Vec3d{}).z / 216, 0.4);
}

TEST_P(SphPhysicsRanks, DrivingAndCoolingAreThoseOfOneRank) {
  io::write_gadget_hdf5(folder / "in.hdf5", {sph::particles_at(sph::even_cube(2000, {}), 1, 1)}, {});
  folder.write("run.toml",
               "no_gravity = true\nbox = [1, 1, 1]\nscheme = 'high-order'\nuntil = 0.2\nmax_step = 0.1\n"
               "turbulence = { speed = 1 }\ncooling = { internal_energy = [0.1, 1], rate = [0.1, 1] }\n");
  run("sph run @in.hdf5 --config @run.toml -o @alone");
  run_on(2, "sph run in.hdf5 --config run.toml -o out");
  const io::Table alone = table_in("alone/energy.csv"), shared = table_in("out/energy.csv");
  for (const char* name : {"kinetic", "radiated"})
    EXPECT_NEAR(shared.number(2, shared.column({name})) / alone.number(2, alone.column({name})), 1, 3e-3);
}

}  // namespace
}  // namespace fieldwalk::cli
