# MiniLM-L6 with heads for emotion, risk and language, distilled from emotion-teacher.yml. emotion-refined.yml goes on from it.
kind: emotion
tasks: [emotion, risk, language, act]  # it learns acts so that act.yml can share its encoder
mixed_messages: 6000
transformer: {pretrained: sentence-transformers/all-MiniLM-L6-v2}
teacher: emotion-teacher
optimiser: {epochs: 4, learning_rate: 2.0e-4, batch_tokens: 1024}
min_confidence: 0.35

# The teacher labels whatever has no label of its own, and has `teacher_share` of the say where labels are noisy.
sources:
  - {corpus: cbet, teacher_share: 0.7}
  - {corpus: goemotions, draw: 34000, teacher_share: 0.5}
  # Plain task messages, which are neutral.
  - {corpus: clinc, draw: 4000, vary_prob: 0.3, emoji_prob: 0.1}
  - {corpus: banking77, draw: 2000, vary_prob: 0.3, emoji_prob: 0.1}
  - {corpus: sgd, draw: 1200, vary_prob: 0.3, emoji_prob: 0.1}
  - {corpus: personality_chat, draw: 2000, vary_prob: 0.3}
  - {corpus: self_dialogue, draw: 2500, vary_prob: 0.7}
  - {corpus: diasafety, draw: 1500, teacher_share: 0.6}
  - {corpus: surge_toxicity, draw: 300}
  - {file: ../text/train/support.tsv, assume: &harmless {risk: none, language: english}, draw: 2900, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/hard_cases.tsv, assume: *harmless, draw: 3000, vary_prob: 0.6, rehearse: true}
  - {file: ../text/train/acts.tsv, assume: *harmless, vary_prob: 0.3, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/feelings.tsv, assume: *harmless, draw: 2200, vary_prob: 0.4, rehearse: true}
  - {file: ../text/train/acts_social.tsv, assume: *harmless, vary_prob: 0.4, rehearse: true}
  - {file: ../text/train/acts_casual.tsv, assume: *harmless, draw: 2700, vary_prob: 0.4, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/risk.tsv, assume: {language: english}, draw: 3200, vary_prob: 0.6}
  - {file: ../text/train/other_languages.tsv, assume: {language: other, risk: none, emotion: neutral}, vary_prob: 0.3}
  - {file: ../text/train/replies_low.tsv, assume: *harmless, vary_prob: 0.6, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/replies_high.tsv, assume: *harmless, vary_prob: 0.6, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/replies_plain.tsv, assume: *harmless, vary_prob: 0.6, emoji_prob: 0.05, rehearse: true}
  - {file: ../text/train/replies_news.tsv, assume: *harmless, vary_prob: 0.6, rehearse: true}
  # The replies too, since the tagger labels them for the generator and checks what it says.
  - {file: ../text/train/replies_low.tsv, columns: &reply {text: reply, emotion: reply_emotion}, assume: *harmless, draw: 400}
  - {file: ../text/train/replies_high.tsv, columns: *reply, assume: *harmless, draw: 400}
  - {file: ../text/train/replies_plain.tsv, columns: *reply, assume: *harmless, draw: 600}

held_out:
  - {corpus: cbet}
  - {corpus: goemotions}
  - {corpus: hwu64}
  - {file: ../text/test/behaviour.tsv}
  - {file: ../text/test/chat_acts.tsv}
  - {file: ../text/test/support.tsv}
  - {file: ../text/test/crisis.tsv}
