"""From made-up samples to the spread of a deposit's metal."""

import numpy as np
import pandas as pd
from fieldwalk import geo

random = np.random.default_rng(1)
samples = pd.DataFrame(random.uniform(0, [400, 300, 60], (1500, 3)), columns=["x", "y", "z"])
trend = np.sin(samples.x / 40) * np.cos(samples.y / 30) + np.sin(samples.z / 15) / 2
samples["cu"] = 0.4 * np.exp(0.6 * trend + random.normal(0, 0.2, len(samples)))
grid = {"cell": [10, 10, 10]}

kriged = geo.krige(samples, value="cu", grid=grid, variogram=geo.fit(samples, value="cu"))
print(kriged.blocks.head())

model = geo.fit(samples, value="cu", scores=True)
simulated = geo.simulate(samples, value="cu", grid=grid, variogram=model, realisations=20)
table = geo.reserves(simulated.realisations, cutoffs=[0, 0.4, 0.6], volume=1000, density=2.7, grade_unit="percent")
print(table[["cutoff", "metal_p10", "metal_p50", "metal_p90"]])
