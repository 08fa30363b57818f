# The generation paper's tagger at a width that labels a million lines in minutes on a CPU.
extends: emotion-paper.yml
bilstm: {vector_width: 100, n_words: 30000, width: 128, n_layers: 2, drop_prob: 0.75}
optimiser: {epochs: 3, learning_rate: 2.0e-3, batch_tokens: 1024}
