# The shipped generator: a small Dec-rep LSTM. The tagger labels every reply; replies that the filter refuses are left out.
kind: generator
tagger: shipped
network: {n_tokens: 7000, width: 256, n_encoder_layers: 1, drop_prob: 0.3}
word_vectors: sentence-transformers/all-MiniLM-L6-v2
optimiser: {epochs: 14, learning_rate: 2.5e-3, batch_tokens: 900, weight_decay: 0.05}

sources:
  - {file: ../text/train/replies_news.tsv, draw: 2900, vary_prob: 0.5}
  - {file: ../text/train/replies_low.tsv, draw: 2400, vary_prob: 0.5}
  - {file: ../text/train/replies_high.tsv, draw: 2500, vary_prob: 0.5}
  - {file: ../text/train/replies_plain.tsv, draw: 2500, vary_prob: 0.5}
