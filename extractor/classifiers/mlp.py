"""A multilayer perceptron, on a sentence vector or on the mean of its word vectors."""

from torch import Tensor

from extractor.classifiers.network import Network, Shape, perceptron


class Mlp(Network):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.output = perceptron(shape.size, shape)

    def classify(self, words: Tensor, lengths: Tensor) -> Tensor:
        return self.output(words.sum(dim=1) / lengths[:, None])
