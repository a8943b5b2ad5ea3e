"""The target's size, from a correlation filter along scale (Danelljan et al., 2014).

The networks relearn the target within a few frames, errors of size included. This learns slowly.
"""

import cv2
import numpy as np
from scipy.fft import irfft, rfft

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.sampling import cut, grown

OWN_RATE = 0.025
LARGEST_GROWTH = 0.06
FAINT, CLEAR = 0.25, 0.5
"""Peaks of the response: a target that bends gives faint ones, which say little of its size."""
_SIDE, _REACH, _GRID, _PENALTY = 72, 1.6, 10, 0.01
_GROWTHS = np.linspace(-0.32, 0.32, 17)
"""The logarithms of the sizes compared."""
_FINE, _PEAK_WIDTH = 16, 0.04
_TAPER = np.hanning(len(_GROWTHS) + 2)[1:-1, None].astype(np.float32)
_ANGLES = np.arange(8) * np.pi / 4
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)
_PLACES = (np.indices((_GRID, _GRID)).reshape(2, -1).T + 0.5) / _GRID - 0.5
_POINTS = ((np.exp(_GROWTHS)[:, None, None] * _PLACES / _REACH + 0.5) * _SIDE - 0.5).astype("f4")


class SizeFilter:
    def __init__(self) -> None:
        self._seen = False
        self.clarity = 1.0
        """From 0 to 1: how clearly the size was last measured."""
        self._numerator = self._denominator = np.zeros(1)

    def learn(self, picture: Picture, box: Box, rate: float) -> None:
        self._learn(_spectra(picture, box), 0, rate if self._seen else 1)
        self._seen = True

    def followed(self, picture: Picture, box: Box) -> Box:
        """The box at the target's size, which is also learnt."""
        spectra = _spectra(picture, box)
        products = (self._numerator * spectra).sum(axis=1) / (self._denominator + _PENALTY)
        response = _FINE * irfft(products, _FINE * len(_GROWTHS))
        growth = np.interp(response.argmax() / _FINE, range(len(_GROWTHS)), _GROWTHS)
        self.clarity = float(np.interp(response.max(), (FAINT, CLEAR), (0, 1)))
        growth = (growth * self.clarity).clip(-LARGEST_GROWTH, LARGEST_GROWTH)
        self._learn(spectra, growth, OWN_RATE)
        return grown(box, float(np.exp(growth)))

    def _learn(self, spectra: np.ndarray, growth: float, rate: float) -> None:
        wanted = rfft(np.exp(-np.square((_GROWTHS - growth) / _PEAK_WIDTH) / 2))[:, None]
        self._numerator = (1 - rate) * self._numerator + rate * wanted * spectra.conj()
        energies = np.square(np.abs(spectra)).sum(axis=1)
        self._denominator = (1 - rate) * self._denominator + rate * energies


def _spectra(picture: Picture, box: Box) -> np.ndarray:
    """Along scale, of the strength of edges in each direction on a grid over the box."""
    pixels = cut(picture, grown(box, _REACH), (_SIDE, _SIDE))
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    slopes = np.dstack(cv2.spatialGradient(grey)).astype(np.float32)
    strength = np.hypot(*slopes.T).T
    edges = (slopes @ _DIRECTIONS.T - 0.7 * strength[..., None]).clip(0)
    edges = cv2.blur(edges, (5, 5)) / (cv2.blur(strength, (11, 11)) + 8)[..., None]
    rows = cv2.remap(edges, _POINTS[..., 0], _POINTS[..., 1], cv2.INTER_LINEAR)
    return rfft(rows.reshape(len(_GROWTHS), -1) * _TAPER, axis=0)
