# RoBERTa-base, fine-tuned to teach the shipped tagger (emotion.yml). It is not shipped.
kind: emotion
tasks: [emotion, risk]
transformer: {pretrained: FacebookAI/roberta-base, frozen_layers: 2}
optimiser: {epochs: 2, learning_rate: 4.0e-5, batch_tokens: 900}

sources:
  - {corpus: cbet}
  - {corpus: goemotions, cap: {neutral: 7000}}
  - {corpus: clinc, draw: 500}
  - {corpus: banking77, draw: 500}
  - {corpus: sgd, draw: 300}
  - {corpus: personality_chat, draw: 300}
  - {corpus: diasafety, draw: 700}
  - {corpus: surge_toxicity, draw: 300}
  - {file: ../text/train/support.tsv, assume: {risk: none}, vary_prob: 0.15}
  - {file: ../text/train/hard_cases.tsv, assume: {risk: none}, vary_prob: 0.15}
  - {file: ../text/train/acts.tsv, assume: {risk: none}, draw: 1000}
  - {file: ../text/train/risk.tsv, vary_prob: 0.15}
  - {file: ../text/train/replies_low.tsv, assume: {risk: none}}
  - {file: ../text/train/replies_high.tsv, assume: {risk: none}}
  - {file: ../text/train/replies_plain.tsv, assume: {risk: none}}
  # The replies too, since the tagger labels them for the generator and checks what it says.
  - {file: ../text/train/replies_low.tsv, columns: &reply {text: reply, emotion: reply_emotion}, assume: {risk: none}, draw: 300}
  - {file: ../text/train/replies_high.tsv, columns: *reply, assume: {risk: none}, draw: 300}
  - {file: ../text/train/replies_plain.tsv, columns: *reply, assume: {risk: none}, draw: 400}

held_out:
  - {corpus: cbet}
  - {corpus: goemotions}
  - {corpus: hwu64}
  - {file: ../text/test/behaviour.tsv}
  - {file: ../text/test/support.tsv}
  - {file: ../text/test/crisis.tsv}
