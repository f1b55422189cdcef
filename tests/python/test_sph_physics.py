"""Changing a simulation between steps, and adding one's own physics to it."""

import fieldwalk
import numpy as np
import pytest
from fieldwalk.sph import Simulation
from numpy.testing import assert_allclose, assert_array_equal

POINTS = np.random.default_rng(1).normal(size=(300, 3))


@pytest.fixture
def library(device):
    return pytest.importorskip("cupy") if device == "cuda" else None


def cloud(device, **settings):
    return Simulation(POINTS, 1 / 300, internal_energies=0.1, device=device, max_step=0.05, **settings)


def conserved(simulation):
    return (simulation.energies["total"] + simulation.energies["radiated"]).to_numpy()


def test_a_function_that_adds_nothing_gives_the_same_bytes(device, library):
    plain, idle = cloud(device, viscosity="constant"), cloud(device, viscosity="constant")
    idle.add_acceleration(lambda state: 0 * state.positions, library=library)
    for simulation in (plain, idle):
        simulation.run(0.1)
    idle.add_heating(lambda state: 0 * state.densities, library=library)
    for simulation in (plain, idle):
        simulation.run(0.3)
    for name in ("positions", "velocities", "internal_energies"):
        assert_array_equal(getattr(idle.snapshot(), name), getattr(plain.snapshot(), name))


def test_a_damped_spring_follows_its_solution(device, library):
    simulation = Simulation([[3000.0, 0, 0]], 7, no_gravity=True, max_step=0.01, device=device)
    simulation.add_acceleration(lambda state: -1.01 * state.positions - 0.2 * state.velocities, library=library)
    simulation.run(2)
    assert simulation.snapshot().positions[0, 0] == pytest.approx(
        3000 * np.exp(-0.2) * (np.cos(2) + 0.1 * np.sin(2)), rel=1e-3
    )
    assert_allclose(conserved(simulation), 0, atol=1e-3 * simulation.energies["kinetic"].max())


def test_heating_sees_the_time_and_the_gas(device, library):
    lattice = (np.indices((6, 6, 6)).reshape(3, -1).T + 0.5) / 6
    gas = Simulation(
        lattice, 1 / 216, internal_energies=3, no_gravity=True, box=[1, 1, 1], max_step=0.01, device=device
    )
    gas.add_heating(lambda state: state.time * state.internal_energies * state.densities, library=library)
    gas.run(0.5)
    end = gas.snapshot()
    assert_allclose(end.internal_energies, 3 * np.exp(0.125 * end.densities), rtol=1e-4)
    assert_allclose(conserved(gas), 3, rtol=1e-5)


def test_a_faulty_function_is_refused_and_changes_nothing(device, library):
    simulation = cloud(device)
    with pytest.raises(fieldwalk.InputError, match=r"accelerations has the shape \(300\)"):
        simulation.add_acceleration(lambda state: state.masses, library=library)
    with pytest.raises(ZeroDivisionError):
        simulation.add_heating(lambda state: 1 / 0, library=library)
    untouched = cloud(device)
    for each in (simulation, untouched):
        each.run(0.1)
    assert_array_equal(simulation.snapshot().positions, untouched.snapshot().positions)


def test_particles_are_changed_added_and_removed(device):
    simulation = cloud(device, sink_density=1e6, accretion_radius=0.01)
    simulation.run(0.1)
    before = simulation.snapshot()
    simulation.update(velocities=-before.velocities, internal_energies=2 * before.internal_energies)
    simulation.remove_particles([1, 300])
    simulation.add_particles([[5, 0, 0], [0, 6, 0], [0, 0, 7]], 0.01, internal_energies=[0.3], sink_count=1)
    after = simulation.snapshot()
    assert_array_equal(after.ids, [*range(2, 301), 301, 302])
    assert_array_equal(after.velocities[:298], -before.velocities[1:299])
    assert (len(after.densities), after.sink_count) == (299, 1)
    simulation.run(0.2)
    assert_allclose(conserved(simulation), conserved(simulation)[0], atol=1e-4)
    with pytest.raises(fieldwalk.InputError, match="no particle 1"):
        simulation.remove_particles([1])


def test_a_saved_snapshot_brings_its_settings_back(device, tmp_path):
    potentials = [{"type": "hernquist", "mass": 2, "scale": 1}]
    first = cloud(device, eos="isothermal", sound_speed=0.3, softening="adaptive", potentials=potentials)
    first.save(tmp_path / "saved.hdf5")
    again = Simulation.from_file(tmp_path / "saved.hdf5", device=device)
    assert again.settings == first.settings | {"max_step": None}
