"""A cold sphere of gas collapses under its own gravity (Evrard 1988)."""

import numpy as np
from fieldwalk import sph

count = 5000
random = np.random.default_rng(1)
directions = random.normal(size=(count, 3))
radii = np.sqrt(random.uniform(size=(count, 1)))
positions = radii * directions / np.linalg.norm(directions, axis=1, keepdims=True)

simulation = sph.Simulation(positions, masses=1 / count, internal_energies=0.05, softening=0.03, max_step=0.02)
for time in (0.2, 0.4, 0.6, 0.8):
    simulation.run(until=time)
    print(f"At t = {time} the greatest density is {simulation.snapshot().densities.max():.1f}")
print(simulation.energies[["time", "kinetic", "thermal", "potential", "total"]].iloc[::10])
simulation.save("collapsed.hdf5", overwrite=True)
