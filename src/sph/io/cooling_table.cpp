#include "sph/io/cooling_table.h"

#include "io/table/table.h"
#include "settings/value.h"

namespace fieldwalk::io {
namespace {

/// What takes a table's two columns to internal energies and rates.
struct CoolingFactors {
  double energy = 1, rate = 1;
};

/// For du/dt = -n_H^2 lambda(T) / density, in a gas of fixed composition.
CoolingFactors factors_of_temperatures(const sph::Settings& settings, const v1::sph::Cooling& cooling,
                                       PhysicalUnits units) {
  const double h = settings.cosmology ? settings.cosmology->hubble_param.value_or(0) : 1;
  require_setting(h > 0, KeyPath("cosmology") / "hubble_param", "is missing, but cooling by temperature needs it");
  const double energy = units.speed * units.speed;
  const double density = units.mass / std::pow(units.length, 3) * h * h;
  return {sph::internal_energy_per_kelvin(units, sph::adiabatic_index(settings), cooling.mean_molecular_weight),
          std::pow(cooling.hydrogen_fraction / sph::cgs_proton_mass, 2) * density * (units.length / h / units.speed) /
              energy};
}

}  // namespace

void read_cooling_table(sph::Settings& settings, std::optional<PhysicalUnits> units, Monitor& monitor) {
  if (!settings.cooling || settings.cooling->table.empty() || !settings.cooling->rate.empty()) return;
  v1::sph::Cooling& cooling = *settings.cooling;
  const Table table(cooling.table, monitor, {"internal_energy", "rate", "temperature", "lambda"});
  const bool has_temperatures = !table.find({"internal_energy"}) && table.find({"temperature"});
  const std::size_t energies = table.column({has_temperatures ? "temperature" : "internal_energy"});
  const std::size_t rates = table.column({has_temperatures ? "lambda" : "rate"});
  if (has_temperatures && !units) {
    throw InputError(
        "{}: a table of temperatures needs units, and the particles' file has none; give units = {{ length = ..., mass "
        "= ..., speed = ... }} in centimetres, grams and seconds",
        cooling.table.string());
  }
  const CoolingFactors factors =
      has_temperatures && units ? factors_of_temperatures(settings, cooling, *units) : CoolingFactors{};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double energy = table.number(row, energies) * factors.energy;
    const double rate = table.number(row, rates) * factors.rate;
    if (energy <= (row > 0 ? cooling.internal_energy.back() : 0))
      throw InputError("{}: {} must be positive, and rise from row to row", table.place(row), table.name(energies));
    if (rate < 0)
      throw InputError("{}: {} is negative; give the rate itself, and not its logarithm", table.place(row),
                       table.name(rates));
    cooling.internal_energy.push_back(energy);
    cooling.rate.push_back(rate);
  }
}

}  // namespace fieldwalk::io
