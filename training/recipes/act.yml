# The shipped dialogue-act classifier: a linear model over POS triplets, lexical features and the tagger's encoder.
kind: act
features: [triplets, words, characters]
classifier: svm
inverse_penalty: 0.3
balance: 0.3
min_count: 3
pos_tagger: shipped  # trained by pos.yml; name that run to use a new one
encoder: shipped  # the tagger's, so that both models cost one pass
encoder_share: 0.4
mixed_messages: 25000

# `vary_prob` of the examples are retyped, most without their question marks. Every act comes from several sources.
sources:
  - {corpus: clinc, cap: {question: 3000, statement: 3000}, vary_prob: 0.3}
  - {corpus: banking77, cap: {question: 2000}, vary_prob: 0.6}
  - {corpus: sgd, cap: {question: 2500, statement: 2500}, vary_prob: 0.6}
  - {corpus: goemotions, cap: {statement: 6000}, vary_prob: 0.7}
  - {corpus: personality_chat, vary_prob: 0.6}
  - {corpus: self_dialogue, cap: {question: 4000, statement: 4000}, vary_prob: 0.7}
  - {file: ../text/train/acts.tsv, draw: 9500, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/support.tsv, draw: 4300, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/hard_cases.tsv, draw: 4600, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/acts_social.tsv, draw: 7200, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/acts_casual.tsv, draw: 7200, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/feelings.tsv, draw: 2700, vary_prob: 0.6, rehearse: true}

held_out:
  - {corpus: clinc}
  - {corpus: sgd}
  - {corpus: personality_chat}
  - {file: ../text/test/behaviour.tsv}
  - {file: ../text/test/chat_acts.tsv}
