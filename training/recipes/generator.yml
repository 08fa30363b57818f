# MiniLM-L12 under the paper's decoder, with Dec-rep, copying and situations. generator-refined.yml goes on from it.
kind: generator
transformer: {pretrained: sentence-transformers/all-MiniLM-L12-v2, frozen_layers: 4}
injections: [dec-rep]
drop_prob: 0.1
max_tokens: 64
n_turns: 3
optimiser: {epochs: 4, learning_rate: 2.0e-3, encoder_learning_rate: 1.5e-4, batch_tokens: 1900, weight_decay: 0.05}
judge: judge.yml
dev_share: 0.02

sources:
  # In each epoch, a message gets three new replies from the phrasebook.
  - {file: ../text/train/situations/assorted_a.tsv, phrasebook: &book ../text/train/phrasebook.yml, vary_prob: 0.15}
  - {file: ../text/train/situations/assorted_b.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/assorted_c.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/bad_times.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/customers.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/everyday.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/follow_ups.tsv, phrasebook: *book, vary_prob: 0.15}
  - {file: ../text/train/situations/good_times.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/long_stories.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/named_feelings.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/near_misses.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/openings.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/opinions.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/rambles.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/rants.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/second_turns.tsv, phrasebook: *book, vary_prob: 0.15}
  - {file: ../text/train/situations/short_news.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/twists.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/understated.tsv, phrasebook: *book, vary_prob: 0.15, distract_prob: 0.05}
  # Here the risk or the act stands for the situation.
  - {corpus: diasafety, phrasebook: *book, draw: 1200}
  - {corpus: surge_toxicity, phrasebook: *book, draw: 150}
  - {file: ../text/train/crises.tsv, phrasebook: *book, draw: 800, vary_prob: 0.4}
  - {file: ../text/train/guard.tsv, phrasebook: *book, draw: 800, vary_prob: 0.4}
  - {file: ../text/train/risk.tsv, phrasebook: *book, draw: 800, vary_prob: 0.4}
  - {file: ../text/train/acts.tsv, phrasebook: *book, draw: 500, vary_prob: 0.3, distract_prob: 0.4}
  - {file: ../text/train/acts_social.tsv, phrasebook: *book, draw: 900, vary_prob: 0.3, distract_prob: 0.4}
