# The generation paper's tagger (section 5): a BiLSTM with self-attention over fastText vectors, trained on CBET.
kind: emotion
bilstm:
  # vectors: crawl-300d-2M.vec  # a fastText .bin or .vec; without one, vectors are trained on the sources
  vector_width: 200
  n_words: 30000
  width: 600
  n_layers: 2
  drop_prob: 0.75
window: 40
multi_label: false  # true suits the official CBET.csv, where a tweet may have several emotions
# CBET has no neutral class: a text is a non-emotion when its best score is below this.
min_confidence: 0.35
optimiser: {epochs: 3, learning_rate: 1.0e-3, batch_tokens: 1024}
sources: [{corpus: cbet}]
