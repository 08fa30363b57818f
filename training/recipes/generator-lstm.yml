# The paper's LSTM on the shipped generator's data, to compare with it. It is not shipped.
extends: generator.yml
transformer: null
lstm: {vector_width: 128, n_words: 8000, width: 256, n_layers: 1, tied: true}
optimiser: {epochs: 2, learning_rate: 4.0e-3, batch_tokens: 1900, weight_decay: 0.05}
