"""A random forest as plain arrays, so that storing it needs no pickle and using it no scikit-learn."""

from dataclasses import dataclass

import numpy as np

from emotion_models.folder import ModelFolder, array_bytes, json_bytes
from emotion_models.prediction import Array


@dataclass(frozen=True)
class Forest:
    """`nodes` has `roots` [trees], and for every node `feature`, `threshold`, `children` [2] and `shares` [labels].

    A leaf's children are itself.
    """

    labels: tuple[str, ...]
    nodes: dict[str, Array]

    @classmethod
    def read(cls, folder: ModelFolder) -> "Forest":
        return cls(tuple(folder.json("forest.json")), folder.arrays("forest.safetensors"))

    def files(self) -> dict[str, bytes]:
        return {"forest.json": json_bytes(self.labels), "forest.safetensors": array_bytes(self.nodes)}

    def probabilities(self, features: Array) -> Array:
        """[texts, features] -> [texts, labels]"""
        at = np.tile(self.nodes["roots"], (len(features), 1))
        while True:
            right = np.take_along_axis(features, self.nodes["feature"][at], axis=1) > self.nodes["threshold"][at]
            following = self.nodes["children"][at, right.astype(int)]
            if np.array_equal(following, at):
                return np.asarray(self.nodes["shares"][at].mean(axis=1))
            at = following
