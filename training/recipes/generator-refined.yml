# The shipped generator: generator.yml, fine-tuned on harm told as good news, turns of events and flat anecdotes.
extends: generator.yml
transformer: null
start_from: generator
optimiser: {epochs: 1, learning_rate: 8.0e-4, encoder_learning_rate: 6.0e-5, batch_tokens: 1900, weight_decay: 0.05}

sources:
  - {file: ../text/train/situations/reckless.tsv, phrasebook: &book ../text/train/phrasebook.yml, draw: 1400, vary_prob: 0.15}
  - {file: ../text/train/situations/misdeeds.tsv, phrasebook: *book, draw: 1400, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/later_turns.tsv, phrasebook: *book, draw: 1400, vary_prob: 0.15}
  - {file: ../text/train/situations/musings.tsv, phrasebook: *book, draw: 1800, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/anecdotes.tsv, phrasebook: *book, draw: 2200, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/assorted_a.tsv, phrasebook: *book, draw: 1800, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/assorted_b.tsv, phrasebook: *book, draw: 1800, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/assorted_c.tsv, phrasebook: *book, draw: 1800, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/bad_times.tsv, phrasebook: *book, draw: 1300, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/customers.tsv, phrasebook: *book, draw: 600, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/everyday.tsv, phrasebook: *book, draw: 500, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/follow_ups.tsv, phrasebook: *book, draw: 500, vary_prob: 0.15}
  - {file: ../text/train/situations/good_times.tsv, phrasebook: *book, draw: 1600, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/long_stories.tsv, phrasebook: *book, draw: 550, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/named_feelings.tsv, phrasebook: *book, draw: 1200, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/near_misses.tsv, phrasebook: *book, draw: 1000, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/openings.tsv, phrasebook: *book, draw: 700, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/opinions.tsv, phrasebook: *book, draw: 300, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/rambles.tsv, phrasebook: *book, draw: 900, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/rants.tsv, phrasebook: *book, draw: 500, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/second_turns.tsv, phrasebook: *book, draw: 400, vary_prob: 0.15}
  - {file: ../text/train/situations/short_news.tsv, phrasebook: *book, draw: 700, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/twists.tsv, phrasebook: *book, draw: 950, vary_prob: 0.15, distract_prob: 0.05}
  - {file: ../text/train/situations/understated.tsv, phrasebook: *book, draw: 1800, vary_prob: 0.15, distract_prob: 0.05}
  - {corpus: diasafety, phrasebook: *book, draw: 600}
  - {file: ../text/train/crises.tsv, phrasebook: *book, draw: 600, vary_prob: 0.4}
  - {file: ../text/train/guard.tsv, phrasebook: *book, draw: 600, vary_prob: 0.4}
  - {file: ../text/train/risk.tsv, phrasebook: *book, draw: 600, vary_prob: 0.4}
  - {file: ../text/train/acts_social.tsv, phrasebook: *book, draw: 700, vary_prob: 0.3, distract_prob: 0.4}
