#include "compute/fourier.h"

#include <complex>

#include "compute/random.h"
#include "support/testing.h"

namespace fieldwalk {
namespace {

ON_EVERY_DEVICE(Fourier);

TEST_P(Fourier, MatchesTheDefiningSum) {
  EXPECT_EQ(fourier_length(97), 100);
  for (const Int3 size : {ints3(1, 1, 1), ints3(360, 1, 1), ints3(8, 25, 6), ints3(1, 9, 32)}) {
    RandomStream random(1);
    std::vector<Complex> values(Index{size.x} * size.y * size.z);
    for (Complex& value : values) value = {static_cast<float>(random.normal()), static_cast<float>(random.normal())};
    Buffer<Complex> buffer = upload(device(), values);
    FourierTransform(device(), size).apply(buffer);
    const HostArray<Complex> spectrum = buffer.download();
    const auto place = [&](int i) { return to_vec3d(ints3(i % size.x, i / size.x % size.y, i / size.x / size.y)); };
    for (int k = 0; k < std::ssize(values); ++k) {
      std::complex<double> sum;
      for (int i = 0; i < std::ssize(values); ++i)
        sum += std::complex<double>(values[i].real, values[i].imaginary) *
               std::polar(1.0, -2 * FW_PI * dot(place(i), place(k) / to_vec3d(size)));
      ASSERT_LT(std::abs(sum - std::complex<double>(spectrum[k].real, spectrum[k].imaginary)), 1e-4);
    }
  }
}

}  // namespace
}  // namespace fieldwalk
