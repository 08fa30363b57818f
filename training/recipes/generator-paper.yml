# The generation paper's model at its full size (section 6.1). It wants a GPU and OpenSubtitles 2018 or Li's pairs.
kind: generator
lstm:
  # vectors: crawl-300d-2M.vec  # a fastText .bin or .vec; without one, vectors are trained on the sources
  vector_width: 300
  n_words: 25000
  width: 600
  n_layers: 2
injections: [enc-att-code]
drop_prob: 0.25  # the paper's "dropout ratio" of 0.75, read as the share kept; its authors' code has none
max_tokens: 30
optimiser: {epochs: 20, patience: 2, learning_rate: 1.0e-4, schedule: constant, weight_decay: 0, batch_tokens: 7200}

tagger: emotion-paper
judge: judge.yml
non_emotion: {share: 0.35}
as_assistant: false
min_words: 6
dev_share: 0.05
test_messages: 50000
sources: [{corpus: opensubtitles}]
