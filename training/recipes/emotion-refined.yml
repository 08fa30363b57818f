# The shipped tagger: emotion.yml, fine-tuned on commands, indirect crises and personal news. As its own teacher, it keeps the rest.
extends: emotion.yml
transformer: null
start_from: emotion
teacher: emotion
optimiser: {epochs: 2, learning_rate: 7.0e-5, batch_tokens: 1024}
mixed_messages: 4000

sources:
  - {corpus: cbet, draw: 10000, teacher_share: 0.9}
  - {corpus: goemotions, draw: 14000, teacher_share: 0.7}
  - {corpus: clinc, draw: 3000, vary_prob: 0.3, emoji_prob: 0.1}
  - {corpus: banking77, draw: 2000, vary_prob: 0.3, emoji_prob: 0.1}
  - {corpus: sgd, draw: 600, vary_prob: 0.3, emoji_prob: 0.1}
  - {corpus: personality_chat, draw: 1200, vary_prob: 0.3}
  - {corpus: self_dialogue, draw: 1500, vary_prob: 0.7}
  - {corpus: diasafety, draw: 2600, teacher_share: 0.2}
  - {corpus: surge_toxicity, draw: 300}
  - {file: ../text/train/commands.tsv, assume: &harmless {risk: none, language: english}, draw: 8000, vary_prob: 0.3, rehearse: true}
  - {file: ../text/train/crises.tsv, assume: &english {language: english}, draw: 4200, vary_prob: 0.6}
  - {file: ../text/train/guard.tsv, assume: *english, draw: 3800, vary_prob: 0.6}
  - {file: ../text/train/risk.tsv, assume: *english, vary_prob: 0.6}
  - {file: ../text/train/support.tsv, assume: *harmless, draw: 2000, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/hard_cases.tsv, assume: *harmless, draw: 2200, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/acts.tsv, assume: *harmless, vary_prob: 0.3, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/feelings.tsv, assume: *harmless, vary_prob: 0.4, rehearse: true}
  - {file: ../text/train/acts_social.tsv, assume: *harmless, vary_prob: 0.4, rehearse: true}
  - {file: ../text/train/acts_casual.tsv, assume: *harmless, vary_prob: 0.4, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/other_languages.tsv, assume: {language: other, risk: none, emotion: neutral}, vary_prob: 0.3}
  - {file: ../text/train/replies_low.tsv, assume: *harmless, vary_prob: 0.6, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/replies_high.tsv, assume: *harmless, vary_prob: 0.6, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/replies_plain.tsv, assume: *harmless, vary_prob: 0.6, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/replies_news.tsv, assume: *harmless, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/situations/assorted_a.tsv, assume: *harmless, draw: 3600, vary_prob: 0.3}
  - {file: ../text/train/situations/assorted_b.tsv, assume: *harmless, draw: 3600, vary_prob: 0.3}
  - {file: ../text/train/situations/assorted_c.tsv, assume: *harmless, draw: 3600, vary_prob: 0.3}
  - {file: ../text/train/situations/bad_times.tsv, assume: *harmless, vary_prob: 0.3}
  - {file: ../text/train/situations/good_times.tsv, assume: *harmless, vary_prob: 0.3}
  - {file: ../text/train/situations/rambles.tsv, assume: *harmless, vary_prob: 0.3}
  - {file: ../text/train/situations/understated.tsv, assume: *harmless, draw: 2800, vary_prob: 0.3}
  - {file: ../text/train/situations/customers.tsv, assume: *harmless, vary_prob: 0.3}
  - {file: ../text/train/polite.tsv, assume: *harmless, draw: 300, vary_prob: 0.5}
  - {file: ../text/train/replies_low.tsv, columns: &reply {text: reply, emotion: reply_emotion}, assume: *harmless, draw: 400}
  - {file: ../text/train/replies_high.tsv, columns: *reply, assume: *harmless, draw: 400}
  - {file: ../text/train/replies_plain.tsv, columns: *reply, assume: *harmless, draw: 600}
