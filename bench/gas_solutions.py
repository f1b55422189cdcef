"""The solutions of the test problems of `fieldwalk sph`, each found without particles."""

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from scipy.special import ive, lambertw

Array = NDArray[np.float64]
GAMMA = 5 / 3


def sod_density(x: Array, time: float) -> Array:
    """The exact Riemann solution for gamma = 1.4, with the jump at x = 0."""
    sound = np.sqrt(1.4)

    def behind_fan(pressure: float) -> float:
        return float(5 * sound * (1 - pressure ** (1 / 7)))

    pressure = brentq(lambda p: behind_fan(p) - (p - 0.1) / np.sqrt(0.125 * (1.2 * p + 0.02)), 0.1, 1)
    flow = behind_fan(pressure)
    shocked = 0.125 * (6 * pressure + 0.1) / (pressure + 0.6)
    fan = np.clip((5 - x / time / sound) / 6, pressure ** (1 / 7), 1) ** 5
    return np.asarray(
        np.select([x < flow * time, x < flow * time * shocked / (shocked - 0.125)], [fan, shocked], 0.125)
    )


def sedov_density(radius: Array, time: float) -> Array:
    """The similarity solution for unit energy and density, integrated inwards from the shock."""

    def slopes(xi: float, state: Array) -> Array:
        speed, density, pressure = state
        lag = speed - xi
        terms = [[density, lag, 0], [lag, 0, 1 / density], [0, -GAMMA * lag / density, lag / pressure]]
        return np.asarray(np.linalg.solve(terms, [-2 * density * speed / xi, 1.5 * speed, 3]))

    inside = solve_ivp(slopes, (1, 0.2), [0.75, 4, 0.75], rtol=1e-9, atol=1e-12, max_step=0.002)
    return np.asarray(np.interp(radius / (1.1517 * time**0.4), inside.t[::-1], inside.y[1, ::-1], right=1))


def evrard_density(radius: Array, time: float, shells: int = 1000) -> Array:
    """A one-dimensional run on shells that move with the gas."""
    edges = np.linspace(0, 1, shells + 1)
    enclosed = edges**2
    mass = np.diff(enclosed)
    inertia = (mass + np.append(mass[1:], 0)) / 2
    speed, energy = np.zeros(shells + 1), np.full(shells, 0.05)
    volume = 4 * np.pi / 3 * np.diff(edges**3)
    while time > 0:
        closing = np.maximum(-np.diff(speed), 0)
        sound = np.sqrt(GAMMA * (GAMMA - 1) * energy)
        step = min(time, 2e-5, 0.2 * np.min(np.diff(edges) / (sound + 4 * closing)))
        pressure = mass / volume * ((GAMMA - 1) * energy + closing * (2 * closing + 0.3 * sound))
        push = -4 * np.pi * edges[1:] ** 2 * np.diff(pressure, append=0) / inertia
        speed[1:] += step * (push - enclosed[1:] / edges[1:] ** 2)
        edges += step * speed
        volume, before = 4 * np.pi / 3 * np.diff(edges**3), volume
        energy -= pressure * (volume - before) / mass
        time -= step
    return np.asarray(np.interp(radius, (edges[1:] + edges[:-1]) / 2, mass / volume))


def noh_density(radius: Array, time: float) -> Array:
    return np.asarray(np.where(radius < time / 3, 64, (1 + time / radius) ** 2))


def gresho_speed(radius: Array) -> Array:
    return np.asarray(np.where(radius < 0.2, 5 * radius, np.maximum(2 - 5 * radius, 0)))


BONDI_RATE = np.pi * np.exp(1.5)


def bondi_speed(radius: Array) -> Array:
    """Of isothermal gas that falls steadily on a point, where GM, the sound speed and the far density are 1."""
    level = np.maximum(-((BONDI_RATE / (4 * np.pi * radius**2)) ** 2) * np.exp(-2 / radius), -np.exp(-1) + 1e-15)
    return np.asarray(np.sqrt(-lambertw(level, np.where(radius < 0.5, -1, 0)).real))


def ring_density(radius: Array, age: float) -> Array:
    """The surface density of a viscous ring that began at radius 1 (Lynden-Bell and Pringle 1974). `age` is 12 nu t."""
    return np.asarray(np.exp(-((1 - radius) ** 2) / age) * ive(0.25, 2 * radius / age) / (np.pi * age * radius**0.25))


def polytrope_density(radius: Array) -> Array:
    """Of index 3/2, with unit mass and radius."""
    surface, central = 3.65375, 5.99071 * 3 / (4 * np.pi)
    solved = solve_ivp(
        lambda xi, y: [y[1], -(max(y[0], 0) ** 1.5) - 2 * y[1] / xi], (1e-6, surface), [1, 0], max_step=0.01
    )
    return np.asarray(central * np.interp(radius * surface, solved.t, np.maximum(solved.y[0], 0)) ** 1.5)


def plummer_mass(radius: Array) -> Array:
    return np.asarray(radius**3 / (1 + radius**2) ** 1.5)


def near_layers(y: Array) -> Array:
    """The weight by which the Kelvin-Helmholtz mode is measured."""
    return np.asarray(np.exp(-4 * np.pi * abs(abs(y - 0.5) - 0.25)))


def shear_mode(times: Array) -> Array:
    """The amplitude of the Kelvin-Helmholtz mode, by the linearised Euler equations."""
    y = (np.arange(256) + 0.5) / 256
    outside = abs(y - 0.5) - 0.25
    tail = 0.5 * np.exp(-abs(outside) / 0.025)
    inner = np.where(outside > 0, tail, 1 - tail)
    along = 4j * np.pi

    def across(values: Array) -> Array:
        return np.asarray(np.fft.ifft(2j * np.pi * np.fft.fftfreq(256, 1 / 256) * np.fft.fft(values)))

    def rates(_: float, state: Array) -> Array:
        u, v, p = state.reshape(3, -1)
        forces = [
            v * across(inner) - along * p / (1 + inner),
            -across(p) / (1 + inner),
            -GAMMA * 2.5 * (along * u + across(v)),
        ]
        return np.asarray(np.concatenate(forces) - along * np.tile(0.5 - inner, 3) * state)

    start = np.repeat([0j, 0.01, 0], 256)
    waves = solve_ivp(rates, (0, times[-1]), start, t_eval=times, rtol=1e-7, atol=1e-10).y[256:512]
    return np.asarray(abs(near_layers(y) @ waves) / near_layers(y).sum())
