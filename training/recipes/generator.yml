# The shipped generator: MiniLM-L6 under the paper's decoder, with Dec-rep and copying. The tagger labels every reply.
kind: generator
transformer: {pretrained: sentence-transformers/all-MiniLM-L6-v2, frozen_layers: 2}
injections: [dec-rep]
drop_prob: 0.2
max_tokens: 48
n_turns: 3
optimiser: {epochs: 4, learning_rate: 2.0e-3, encoder_learning_rate: 1.5e-4, batch_tokens: 1100, weight_decay: 0.05}
judge: judge.yml
dev_share: 0.02

sources:
  # Fixed sentences around each message's topic teach grammar and a plain emotion; the free replies below add variety.
  - {file: ../text/train/replies/framed.tsv, draw: 20000, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/framed_stories.tsv, vary_prob: 0.2, distract_prob: 0.08}
  - {file: ../text/train/replies/anecdotes.tsv, draw: 1000, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/conversations.tsv, vary_prob: 0.3}
  - {file: ../text/train/replies/customers.tsv, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/family.tsv, draw: 800, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/follow_ups.tsv, vary_prob: 0.3}
  - {file: ../text/train/replies/home.tsv, draw: 1000, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/leisure.tsv, draw: 1000, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/mixed.tsv, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/outlooks.tsv, draw: 900, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/people.tsv, draw: 900, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/setbacks.tsv, draw: 1100, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies/work.tsv, draw: 1800, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies_high.tsv, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies_low.tsv, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies_news.tsv, vary_prob: 0.3, distract_prob: 0.08}
  - {file: ../text/train/replies_plain.tsv, vary_prob: 0.3, distract_prob: 0.08}
