// Searches a cube of points, kriges a value between them, and lets them fall together as gas.

#include <fieldwalk/fieldwalk.h>

#include <iostream>

int main() try {
  std::vector<double> positions, x, y, z, grades;
  for (int i = 0; i < 1000; ++i) {
    const std::array place{i % 10, i / 10 % 10, i / 100};
    positions.insert(positions.end(), {x.emplace_back(place[0]), y.emplace_back(place[1]), z.emplace_back(place[2])});
    grades.push_back(x.back() + y.back());
  }
  const fieldwalk::Device device;
  std::cout << "fieldwalk " << fieldwalk::version() << " on " << device.description() << '\n';

  const fieldwalk::Tree tree(device, {positions, 3});
  const std::vector query{2.2, 3.1, 0.4};
  std::cout << "The nearest point is number " << tree.nearest({query, 3}, 1).indices.to_vector<int>()[0] << '\n';

  const fieldwalk::geo::Run kriged(device, "krige",
                                   {.text = R"(
    samples = { file = "cube", value = "grade" }
    grid = { first_centre = [4.5, 4.5, 4.5], cell = [1, 1, 1], count = [1, 1, 1] }
    variogram = { structures = [{ type = "spherical", sill = 1, ranges = [8, 8, 8] }] }
  )",
                                    .tables = {{"cube", {{"x", x}, {"y", y}, {"z", z}, {"grade", grades}}}}});
  std::cout << "The centre's grade is " << column(kriged.table("blocks"), "estimate").numbers.to_vector<double>()[0]
            << '\n';

  const std::vector masses(1000, 1.0), energies(1000, 0.5);
  fieldwalk::sph::Simulation gas(device, {.positions = {positions, 3}, .masses = masses, .internal_energies = energies},
                                 "softening = 0.2");
  gas.run(0.2);
  std::cout << "The kinetic energy is " << column(gas.energies(), "kinetic").numbers.to_vector<double>().back() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
