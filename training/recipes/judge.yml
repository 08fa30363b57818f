# The independent judge of generated replies. It learns only from text that people labelled, shares no encoder with
# any tagger here, and is never used to label, filter or rank. It is not shipped.
kind: emotion
transformer: {pretrained: distilbert/distilbert-base-uncased, frozen_layers: 2}
optimiser: {epochs: 1, learning_rate: 8.0e-5, batch_tokens: 640}
window: 48

sources:
  - {corpus: goemotions, cap: {neutral: 3000, joy: 2200, anger: 2200, thankfulness: 1500}}
  - {corpus: empathetic_dialogues, cap: {anger: 900, fear: 1100, joy: 900, sadness: 1100}}
