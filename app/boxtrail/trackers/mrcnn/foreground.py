import cv2
import numpy as np
import torch

from boxtrail.geometry import Box

DEEP = 0.5
RATE = 0.05
URATE = 0.5
REACH = 1.5
POWER = 2
RIDGE = 0.1
REF = 0.5
SIDE = 40
SEEN = 2.0
_R = (np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE * SEEN - SEEN / 2
_D = np.maximum.outer(abs(_R), abs(_R))
_IN = (np.clip(1 - np.add.outer(_R**2, _R**2) / 0.3, 0, 1)).ravel()
_OUT = (_D > 0.55).ravel().astype(np.float32)
_IN /= _IN.sum()
_OUT /= _OUT.sum()


class Foreground:
    def __init__(self):
        self.hist = self.xx = self.xy = self.ref = None

    def _bins(self, view, box):
        from boxtrail.trackers.sampling import cut, grown

        z = len(view.pixels) / np.array(view.region[2:])
        b = Box(*((np.array(box[:2]) - view.region[:2]) * z), *(box[2:] * z))
        p = (cut(view.pixels, grown(b, SEEN), (SIDE, SIDE)) >> 4).reshape(-1, 3).astype(np.int32)
        return p[:, 0] * 256 + p[:, 1] * 16 + p[:, 2]

    def learn(self, view, box, user=False):
        rate = 1 if self.hist is None else URATE if user else RATE
        bins = self._bins(view, box)
        hist = np.stack([np.bincount(bins, w, 4096) for w in (_IN, _OUT)])
        x = view.read_grid(np.array([box]), 20, SEEN).view(400, -1)
        x = torch.cat([x, torch.ones(400, 1) * 3], 1)
        i, o = (torch.from_numpy(w.reshape(20, 2, 20, 2).sum((1, 3)).reshape(-1, 1)) for w in (_IN, _OUT))
        xx, xy = (x * (i + o)).T @ x, x.T @ i
        if rate == 1:
            self.hist, self.xx, self.xy = hist, xx, xy
        else:
            self.hist += rate * (hist - self.hist)
            self.xx.lerp_(xx, rate)
            self.xy.lerp_(xy, rate)
        self.table = (self.hist[0] / (self.hist.sum(0) + 1e-4)).astype(np.float32)
        self.w = torch.linalg.solve(self.xx + RIDGE * torch.eye(len(xx)), self.xy)
        if user:
            self.ref = self.moments(view, box)

    def moments(self, view, box):
        colour = self.table[self._bins(view, box)].reshape(SIDE, SIDE)
        x = view.read_grid(np.array([box]), 20, SEEN).view(400, -1)
        deep = (x @ self.w[:-1] + 3 * self.w[-1]).view(20, 20).numpy().clip(0, 1)
        p = ((1 - DEEP) * colour + DEEP * cv2.resize(deep, (SIDE, SIDE))) ** POWER * (_D < REACH / 2) + 1e-6
        m = np.stack([p.sum(0), p.sum(1)]) / p.sum()
        c = m @ _R
        return np.r_[c, 0.5 * np.log(m @ _R**2 - c**2)]

    def pull(self, view, box):
        return self.moments(view, box) - self.ref * (REF, REF, 1, 1)
