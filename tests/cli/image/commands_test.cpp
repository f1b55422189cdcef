// The commands of `image` from files to files, as a user runs them.
#include "base/statistics.h"
#include "grid/tabulate.h"
#include "image/io/image_file.h"
#include "io/mesh/stl.h"
#include "support/command_test.h"
#include "synthetic/image/phantom.h"

namespace fieldwalk::cli {
namespace {

ON_EVERY_DEVICE_AS(ImageCommand, CommandTest);

TEST_P(ImageCommand, RegisterWritesAFieldThatWarpAppliesAlike) {
  SKIP_ON_SLOW_OPENCL();
  const image::Phantom phantom = image::lung_phantom(40);
  io::write_image(folder / "f.nii.gz", io::stored(phantom.fixed));
  io::write_image(folder / "m.nrrd", io::stored(phantom.moving));
  io::write_image(folder / "fm.mha", io::stored(phantom.fixed_mask));
  io::write_image(folder / "mm.nii", io::stored(phantom.moving_mask));
  run("image register @f.nii.gz @m.nrrd --fixed-mask @fm.mha --moving-mask @mm.nii -o @out");
  EXPECT_LT(phantom.error_of(io::read_field(folder / "out/field.nii.gz", monitor)), 4);
  EXPECT_THAT(summary()["device"].get<std::string>(), testing::StartsWith(GetParam()));

  run("image warp @m.nrrd --field @out/field.nii.gz -o @new/warped.mha");
  EXPECT_THAT(
      io::read_volume(folder / "new/warped.mha", monitor).values,
      testing::Pointwise(testing::FloatNear(0.1f), io::read_volume(folder / "out/warped.nii.gz", monitor).values));
  run("image convert @out/field.nii.gz -o @field.nrrd");
  EXPECT_TRUE(io::read_field(folder / "field.nrrd", monitor).values ==
              io::read_field(folder / "out/field.nii.gz", monitor).values);
  run("image mask @m.nrrd -o @found.nii.gz");
  run("image warp @found.nii.gz --field @field.nrrd --interpolation nearest -o @labels.mha");
  EXPECT_EQ(io::read_image(folder / "labels.mha", monitor).element, io::Element::uint8);
  // The two lungs are alike in size, and are labelled 1 and 2.
  EXPECT_NEAR(mean(io::read_volume(folder / "labels.mha", monitor).values) / mean(phantom.fixed_mask.values), 1.5, 0.2);
  run("image surface @fm.mha -o @lung.stl");
  EXPECT_NEAR(
      measure(io::read_stl(folder / "lung.stl")).volume / (512.0 * std::ranges::count(phantom.fixed_mask.values, 1)), 1,
      0.06);

  folder.write("a.txt", "0 0 0\n50 0 0\n0 50 0\n0 0 50\n");
  folder.write("b.txt", "0 0 0\n55 0 0\n0 50 0\n0 0 50\n");
  run("image tps @a.txt @b.txt --like @fm.mha -o @tps.nii");
  EXPECT_LT(length(vector_at(io::read_field(folder / "tps.nii", monitor), {100, 7, 9}) - vec3d(10, 0, 0)), 1e-3);
}

TEST_P(ImageCommand, PointsAndEvaluateFollowAKnownField) {
  const Grid grid{{11, 11, 11}, {diagonal({10, 10, 10}), {}}};
  io::write_image(folder / "u.nii", io::stored(tabulate_field(grid, [](Vec3d at) { return vec3d(0.1 * at.x, 0, 0); })));
  folder.write("a.txt", "index\n2\n5 1 1\n20 1 1\n");
  folder.write("b.txt", "55 10 13\n210 10 10\n");
  run("image points @a.txt --field @u.nii -o @moved.csv");
  const io::Table moved = table_in("moved.csv");
  EXPECT_NEAR(moved.number(0, 0), 55, 1e-4);
  EXPECT_EQ(moved.number(0, 4) + 2 * moved.number(1, 4), 2) << "only the second is outside";
  run("image evaluate --field @u.nii --fixed-points @a.txt --moving-points @b.txt -o @out");
  EXPECT_NEAR(summary()["results"]["landmark_error_mean"], 1.5, 1e-4);
  EXPECT_NEAR(summary()["results"]["jacobian_max"], 1.1, 1e-4);
  EXPECT_EQ(summary()["results"]["landmarks_outside"], 1);
}

TEST_P(ImageCommand, WarpTakesALinearTransformOntoAnyGrid) {
  const auto ramp = [](Vec3d at) { return at.x; };
  io::write_image(folder / "m.nii", tabulate_volume({{9, 3, 3}, translation({})}, ramp));
  io::write_image(folder / "f.nii", tabulate_volume({{2, 1, 1}, translation({4, 1, 1})}, ramp));
  folder.write("a.tfm", "Transform: TranslationTransform_double_3_3\nParameters: 2 0 0\nFixedParameters:\n");
  run("image warp @m.nii --field @a.tfm -o @own.MHA");
  EXPECT_EQ(io::read_volume(folder / "own.MHA", monitor).values.at(1), 3);
  run("image warp @m.nii --field @a.tfm --like @f.nii -o @like.nii");
  EXPECT_THAT(io::read_volume(folder / "like.nii", monitor).values, testing::ElementsAre(6, 7));
}

TEST_P(ImageCommand, AChainIsComposedInItsOrderAndInverted) {
  const Grid grid{{11, 11, 11}, {diagonal({10, 10, 10}), {}}};
  io::write_image(folder / "u.nii", tabulate_field(grid, [](Vec3d at) { return vec3d(0.1 * at.x, 0, 0); }));
  folder.write("a.txt", "2 0 0 5\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
  const auto moved = [&](const char* name, double x) {
    return x + vector_at(io::read_field(folder / name, monitor), {x, 20, 20}).x;
  };
  run("image compose @u.nii @a.txt -o @ua.nii");
  EXPECT_NEAR(moved("ua.nii", 20), 2 * 22 + 5, 1e-4);
  run("image compose @a.txt @u.nii --like @u.nii -o @au.nii");
  EXPECT_NEAR(moved("au.nii", 20), 1.1 * 45, 1e-4);
  run("image invert @u.nii @a.txt -o @back.nii");
  EXPECT_NEAR(moved("back.nii", 49), 20, 0.02);
  EXPECT_THAT([&] { run("image compose @a.txt @u.nii -o @none.nii"); }, is_refused("--like"));
  EXPECT_THAT([&] { run("image invert @u.nii -o @none.tfm"); }, is_refused("none.tfm", "is a field"));
  EXPECT_THAT([&] { run("image invert @a.txt -o @a.txt --overwrite"); }, is_refused("a.txt", "input"));
  EXPECT_FALSE(exists(folder / "none.tfm"));
}

TEST_P(ImageCommand, ASeriesAlsoNamesItsResultsAfterItsScans) {
  SKIP_ON_SLOW_OPENCL();
  const Grid grid{{16, 16, 16}, {diagonal({5, 5, 5}), {-37, -37, -37}}};
  const auto organ = [&](double x) {
    return tabulate_volume(grid, [&](Vec3d at) { return length((at - vec3d(x, 0, 0)) / vec3d(25, 20, 16)) < 1; });
  };
  io::write_image(folder / "T00.nii.gz", organ(0));
  io::write_image(folder / "T50.mha", organ(5));
  run("image register @T00.nii.gz @T50.mha @T00.nii.gz --stop-after affine -o @out");
  EXPECT_EQ(summary()["results"]["phases"][0]["files"]["field"], "T50.field_00.nii.gz");
  EXPECT_TRUE(bytes("out/T50.field_00.nii.gz") == bytes("out/field_00.nii.gz"));
  EXPECT_TRUE(bytes("out/T00.affine_01.tfm") == bytes("out/affine_01.tfm"));
  run("image register @T00.nii.gz @T50.mha --stop-after affine -o @out --overwrite");
  EXPECT_FALSE(is_symlink(folder / "out/T50.field_00.nii.gz"));
}

TEST_P(ImageCommand, EachPhaseOfASeriesGetsItsOwnFieldWithoutMasks) {
  SKIP_ON_SLOW_OPENCL();
  const image::Phantom phantom = image::lung_phantom(48);
  const std::string header =
      "ObjectType = Image\nNDims = 4\nBinaryData = True\nDimSize = 48 48 48 2\nElementType = MET_FLOAT\n"
      "ElementSpacing = 6.666667 6.666667 6.666667 1\nOffset = -156.66667 -156.66667 -156.66667 0\nElementDataFile = "
      "LOCAL\n";
  const auto bytes = [](const HostVolume& volume) {
    return std::string(io::bytes_of(volume.values.data(), volume.values.size()));
  };
  folder.write("phases.mha", header + bytes(phantom.moving) + bytes(phantom.fixed));
  io::write_image(folder / "f.nii", io::stored(phantom.fixed));
  run("image register @f.nii @phases.mha --format mha -o @out");
  EXPECT_LT(phantom.error_of(io::read_field(folder / "out/field_00.mha", monitor)), 4);
  EXPECT_LT(length(vector_at(io::read_field(folder / "out/field_01.mha", monitor), {60, 0, 0})), 0.5);
  EXPECT_EQ(summary()["results"]["phases"].size(), 2);
  EXPECT_THAT([&] { run("image register @f.nii @phases.mha --moving-mask @f.nii -o @other"); },
              is_refused("1 volumes"));
  EXPECT_FALSE(exists(folder / "other"));
}

}  // namespace
}  // namespace fieldwalk::cli
