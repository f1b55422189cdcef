#include <numeric>

#include "compute/algorithms.h"
#include "compute/stage.h"
#include "support/testing.h"

namespace fieldwalk {
namespace {

ON_EVERY_DEVICE(Buffers);

TEST_P(Buffers, LargeTransfersComeBackWhole) {
  HostArray<int> values(9'000'001);
  std::iota(values.begin(), values.end(), 0);
  const auto buffer = upload(device(), values);
  EXPECT_TRUE(buffer.clone().download() == values);
  EXPECT_EQ(buffer.read(8'999'999), 8'999'999);
}

TEST_P(Buffers, WhatCannotBeIndexedIsRefusedBeforeItIsAllocated) {
  const MemoryCap cap(device(), 1 << 20);
  EXPECT_THAT([&] { sequence(device(), Index{1} << 31); }, is_refused("2^31"));
}

TEST_P(Buffers, ForkedWorkSeesWhatCameBeforeAndKeepsItsScratch) {
  constexpr int count = 3'000'000;
  const Buffer<int> before = sequence(device(), count);
  Buffer<int> forked;
  std::shared_ptr<void> fork = device().fork([&] { forked = gather(before.clone().clone(), before); });
  // These would take the blocks of those clones.
  const Buffer<int> beside = gather(sequence(device(), count, 2), sequence(device(), count));
  const std::shared_ptr<void> waiting =
      device().fork([&] { EXPECT_EQ(beside.clone().read(count - 1), 2 * count - 2); });
  fork.reset();
  EXPECT_TRUE(forked.download() == before.download());
}

TEST_P(Buffers, AStageTimerReportsEachStageOnce) {
  StageTimer timer(device());
  EXPECT_EQ(timer.timed("first", [&] { return sequence(device(), 9); }).read(8), 8);
  for (const char* name : {"second", "first"}) timer.timed(name, [&] { sequence(device(), 9); });
  timer.report(monitor);
  const Monitor::StageTimes once = monitor.stages();
  timer.report(monitor);
  EXPECT_EQ(monitor.stages(), once);
  EXPECT_THAT(once, testing::ElementsAre(testing::Key("first"), testing::Key("second")));
}

TEST(MemoryPool, KeepsToItsBudgetAndCountsThePeak) {
  const auto device = open_device("cpu");
  device->pool().set_budget(3 << 20);
  for (int repeat = 0; repeat < 4; ++repeat) {
    const Buffer<Byte> held(*device, 2 << 20);
    EXPECT_THROW(Buffer<Byte>(*device, 2 << 20), RunError);
  }
  EXPECT_EQ(device->pool().peak_bytes(), 2 << 20);
}

TEST(Devices, AnAbsentOneIsRefusedByName) {
  EXPECT_THAT([] { open_device("cuda:99"); }, is_refused("cuda:99"));
  EXPECT_THAT([] { open_device("opencl:99"); }, is_refused("opencl:99"));
  EXPECT_THAT([] { open_device("gpu"); }, is_refused("gpu", "opencl[:N]"));
}

TEST(Devices, RanksTakeTurnsAtTheGpusThatCanBeUsed) {
  DeviceSurvey survey{{{.is_gpu = true, .fault = "is old"}, {.is_gpu = false}}};
  EXPECT_EQ(survey.gpu_in_turn(0), std::nullopt);
  survey.devices.resize(4, {.is_gpu = true});
  for (const int turn : {0, 1, 2}) EXPECT_EQ(survey.gpu_in_turn(turn), 2 + turn % 2);
}

TEST(Devices, TheProfileCountsLaunchesByLabel) {
  const auto device = open_device("cpu");
  device->start_profile();
  sequence(*device, 10);
  sequence(*device, 10);
  EXPECT_EQ(device->profile().at("fill_sequence").launches, 2);
}

}  // namespace
}  // namespace fieldwalk
