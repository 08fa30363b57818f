# The paper's model, sized for a CPU. Each epoch shows it the clearest 30,000 replies of each of the ten labels.
extends: generator-paper.yml
lstm: {vector_width: 96, n_words: 5000, width: 192, n_layers: 1, tied: true}
injections: [dec-rep]
drop_prob: 0
optimiser: {epochs: 1, learning_rate: 4.0e-3, batch_tokens: 2000}
tagger: emotion-paper-small
min_words: 4
per_emotion: 30000
test_messages: 500
