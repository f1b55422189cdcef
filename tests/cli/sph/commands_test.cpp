// The commands of `fieldwalk sph`, from their files to their results.
#include <sys/wait.h>

#include <csignal>

#include "io/table/table.h"
#include "sph/io/gadget_hdf5.h"
#include "sph/io/particle_file.h"
#include "support/command_test.h"

namespace fieldwalk::cli {
namespace {

class SphCommandTest : public CommandTest {
 protected:
  int stop(const std::string& arguments, int signal, const std::function<bool()>& is_time) const {
    return spawn("", arguments, [&](pid_t child) { return is_time() && kill(child, signal) == 0; });
  }
};
ON_EVERY_DEVICE_AS(SphCommand, SphCommandTest);

TEST_P(SphCommand, SphWritesEachSnapshotAtItsTime) {
  run("sph init evrard -n 500 -o @in.hdf5");
  folder.write("run.toml", "until = 9\nsnapshot_every = 0.1\nmax_step = 0.05\nsoftening = 0.03\n");
  run("sph run @in.hdf5 --config @run.toml --until 0.25 -o @out");
  EXPECT_EQ(io::read_particles(folder / "out/snapshot_003.hdf5").particles.time, 0.25);
  EXPECT_EQ(table_in("out/energy.csv").rows(), 6);
  EXPECT_EQ(summary()["settings"]["softening"], 0.03);
  EXPECT_LT(fabs(summary()["results"]["energy_drift"].get<double>()), 2e-3);

  EXPECT_THAT([&] { run("sph run @out/snapshot_003.hdf5 --steps 1 -o @out --overwrite"); }, is_refused("is an input"));
  run("sph run @in.hdf5 --steps 2 --timesteps global -o @out --overwrite");
  EXPECT_EQ(summary()["results"]["particle_updates"], 1000);
  EXPECT_FALSE(exists(folder / "out/snapshot_002.hdf5"));
  testing::internal::CaptureStdout();
  run("sph forces @in.hdf5 -o @forces.hdf5 --check 50");
  EXPECT_THAT(testing::internal::GetCapturedStdout(), testing::ContainsRegex("acceleration +[0-9.]+e-0[4-9]"));
  EXPECT_EQ(io::read_particles(folder / "forces.hdf5").particles.size(), 500);
}

TEST_P(SphCommand, ALongLogIsWholeAtTheEndAndResumes) {
  SKIP_ON_SLOW_OPENCL();
  run("sph init evrard -n 100 -o @in.hdf5");
  const std::string start = "sph run @in.hdf5 --max-step 0.0001 --snapshot-every 0.02 -o @out --until ";
  run(start + "0.08");
  EXPECT_EQ(table_in("out/energy.csv").rows(), 801);
  run(start + "0.1 --resume");
  EXPECT_EQ(table_in("out/energy.csv").rows(), 1001);
  EXPECT_EQ(summary()["results"]["snapshots"], 6);
}

TEST_P(SphCommand, AFlagOverridesTheConfigUnderEitherOfItsNames) {
  run("sph init evrard -n 100 -o @in.hdf5");
  folder.write("run.toml", "until = 9\nleast_alpha = 0.2\n");
  run("sph run @in.hdf5 --config @run.toml --steps 1 --min-alpha 0.1 -o @out");
  EXPECT_EQ(summary()["settings"]["min_alpha"], 0.1);
  EXPECT_EQ(summary()["settings"]["least_alpha"], 0.1);
  run("sph run @in.hdf5 --resume --steps 2 --least-alpha 0.1 -o @out");
  EXPECT_THAT([&] { run("sph run @in.hdf5 --resume --config @run.toml -o @out"); }, is_refused("--min-alpha is 0.2"));
  folder.write("bad.toml", "until = 9\ncourant = 3\n");
  EXPECT_THAT([&] { run("sph run @in.hdf5 --config @bad.toml -o @new"); }, is_refused("bad.toml, line 2", "courant"));
}

TEST_P(SphCommand, AResumedRunHasTheSameBytesWhereverTheFirstEnded) {
  SKIP_ON_SLOW_OPENCL();
  run("sph init sedov -n 1000 -o @blast.hdf5");
  run("sph init evrard -n 400 -o @sphere.hdf5");
  for (const std::string start :
       {"sph run @blast.hdf5 --no-gravity --box 1,1,1", "sph run @sphere.hdf5 --timesteps global"}) {
    run(start + " --max-step 0.02 --until 0.05 -o @whole --overwrite");
    run(start + " --max-step 0.02 --steps 1 -o @out --overwrite");
    for (const char* until : {"0.0317", "0.04", "0.05", "0.05"}) run(start + " --resume -o @out --until " + until);
    EXPECT_EQ(summary()["results"]["snapshots"], 5);
    EXPECT_TRUE(bytes("whole/snapshot_001.hdf5") == bytes("out/snapshot_004.hdf5"));
    EXPECT_THAT([&] { run(start + " --resume -o @out --until 0.01"); }, is_refused("later end"));
    EXPECT_THAT([&] { run(start + " --resume -o @out --until 1 --gamma 1.4"); }, is_refused("--gamma", "1.4"));
  }
  EXPECT_THAT([&] { run("sph run @blast.hdf5 --resume -o @out --until 1"); }, is_refused("other particles"));
  EXPECT_THAT([&] { run("sph run @blast.hdf5 --resume -o @none --until 1"); }, is_refused("no checkpoint"));
}

TEST_P(SphCommand, ARunThatIsKilledBeforeItsFirstCheckpointStartsAgainWithItsSettings) {
  SKIP_ON_SLOW_OPENCL();
  run("sph init evrard -n 600 -o @in.hdf5");
  const std::string settings = " --gamma 1.4 --max-step 0.001 --until ";
  run("sph run @in.hdf5 -o @whole" + settings + "0.01");
  EXPECT_TRUE(WIFSIGNALED(stop("sph run in.hdf5 -o out" + settings + "1000", SIGKILL,
                               [&] { return exists(folder / "out/checkpoint.hdf5"); })));
  EXPECT_LT(file_size(folder / "out/checkpoint.hdf5"), file_size(folder / "in.hdf5") / 4);
  EXPECT_THAT([&] { run("sph run @whole/snapshot_001.hdf5 -o @out --resume"); }, is_refused("other particles"));
  run("sph run @in.hdf5 -o @out --resume --until 0.01");
  for (const std::string name : {"snapshot_001.hdf5", "energy.csv"})
    EXPECT_TRUE(bytes("whole/" + name) == bytes("out/" + name)) << name;
}

TEST_P(SphCommand, OutputsMayBeInSinglePrecisionAndWithoutCheckpoints) {
  run("sph init evrard -n 2000 -o @in.hdf5");
  run("sph run @in.hdf5 --steps 2 -o @whole");
  run("sph run @in.hdf5 --steps 2 -o @out --single-precision --no-checkpoints");
  EXPECT_FALSE(exists(folder / "out/checkpoint.hdf5"));
  EXPECT_EQ(bytes("out/energy.csv"), bytes("whole/energy.csv"));
  EXPECT_LT(bytes("out/snapshot_001.hdf5").size(), bytes("whole/snapshot_001.hdf5").size() * 2 / 3);
  const sph::Particles whole = io::read_particles(folder / "whole/snapshot_001.hdf5").particles;
  const sph::Particles single = io::read_particles(folder / "out/snapshot_001.hdf5").particles;
  EXPECT_EQ(single.ids, whole.ids);
  for (Index i = 0; i < whole.size(); ++i) ASSERT_EQ(to_vec3(single.velocities[i]), to_vec3(whole.velocities[i]));

  sph::Particles heavy = whole;
  std::ranges::fill(heavy.masses, 1e45);
  io::write_gadget_hdf5(folder / "heavy.hdf5", {heavy}, {});
  EXPECT_THAT([&] { run("sph run @heavy.hdf5 --G 1e-48 --steps 1 -o @heavy --single-precision"); },
              is_refused("--single-precision", "Masses"));
}

TEST_P(SphCommand, ARunSurvivesSignalsAndAKillInTheMiddleOfAWrite) {
  SKIP_ON_SLOW_OPENCL();
  run("sph init evrard -n 600 -o @in.hdf5");
  const std::string settings = " --until 1.5 --snapshot-every 0.1 --max-step 0.05";
  run("sph run @in.hdf5 -o @whole" + settings);
  const auto has = [&](const char* name) { return [&, name] { return exists(folder / "out" / name); }; };
  const std::string start = "sph run in.hdf5 -o out" + settings;
  EXPECT_EQ(WEXITSTATUS(stop(start, SIGINT, has("snapshot_002.hdf5"))), 1);
  EXPECT_THAT(bytes("errors"), testing::HasSubstr("--resume"));
  EXPECT_EQ(WEXITSTATUS(stop(start + " --resume", SIGTERM, has("snapshot_006.hdf5"))), 1);
  const auto is_writing = [&] {
    return std::ranges::any_of(std::filesystem::directory_iterator(folder / "out"),
                               [](const auto& entry) { return entry.path().string().ends_with("-checkpoint.hdf5"); });
  };
  EXPECT_TRUE(WIFSIGNALED(stop(start + " --resume --checkpoint-every 0", SIGKILL,
                               [&] { return has("snapshot_010.hdf5")() && is_writing(); })));
  run("sph run @in.hdf5 -o @out --resume --checkpoint-every 100");
  for (const std::string name : {"snapshot_011.hdf5", "snapshot_015.hdf5", "energy.csv"})
    EXPECT_TRUE(bytes("whole/" + name) == bytes("out/" + name)) << name;
  EXPECT_FALSE(is_writing());
  EXPECT_TRUE(summary()["warnings"].empty()) << summary()["warnings"];
}

TEST_P(SphCommand, ARunThatCannotFitIsRefusedWithANeedThatIsNearlyRight) {
  run("sph init evrard -n 20000 -o @in.hdf5");
  EXPECT_THAT([&] { run("sph run @in.hdf5 --steps 2 -o @out --device-memory 7M"); },
              is_refused("need 8 MiB", "mpirun -n"));
  run("sph run @in.hdf5 --steps 2 -o @out --device-memory 9M");
  EXPECT_GT(summary()["peak_device_bytes"], 7 << 20);
  EXPECT_THAT([&] { run("sph run @in.hdf5 --steps 2 -o @new --device-memory 9"); }, is_refused("such as 512M"));
}

TEST_P(SphCommand, WarnsOfWhatTheFileSuggestsAndRendersFrames) {
  run("sph init sod -n 1 -o @in.hdf5");
  run("sph run @in.hdf5 --no-gravity --steps 1 -o @out");
  EXPECT_THAT(summary()["warnings"].get<std::vector<std::string>>(),
              testing::AllOf(warns_of("--box 2,1,1"), warns_of("--gamma 1.4")));
  run("sph render @in.hdf5 --slice --axis y --pixels 64 -o @one.png");
  run("sph render @out --pixels 64 --range 0.01,1 -o @out");
  for (const char* name : {"one.png", "out/frame_001.png"}) EXPECT_THAT(bytes(name), testing::StartsWith("\x89PNG"));
  EXPECT_EQ(summary()["results"]["steps"], 1);
  EXPECT_TRUE(summary()["seconds"]["stages"].contains("movie"));
  EXPECT_THAT([&] { run("sph render @in.hdf5 --range 1,0 -o @two.png"); }, is_refused("--range"));
}

TEST_P(SphCommand, ScalingMergesRecordsIntoOneChart) {
  testing::internal::CaptureStdout();
  run("bench sph --scaling --shrink 16 --json @here.json");
  run("bench sph --scaling --merge @here.json @here.json --merge-only --json @both.json --charts @both.svg");
  testing::internal::GetCapturedStdout();
  EXPECT_EQ(json::parse(bytes("both.json"))["step_scaling"].size(), 4);
  EXPECT_THAT(bytes("both.svg"), testing::AllOf(testing::HasSubstr("the plain walk"), testing::HasSubstr("gravity")));
  folder.write("bad.json", R"({"format": 1, "step_scaling": [{"walk": 3}]})");
  EXPECT_THAT([&] { run("bench sph --scaling --merge @bad.json"); }, is_refused("bad.json", "damaged"));
}

}  // namespace
}  // namespace fieldwalk::cli
