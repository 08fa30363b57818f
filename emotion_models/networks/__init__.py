"""The torch definitions of the networks. Inference on a CPU never imports this package."""
