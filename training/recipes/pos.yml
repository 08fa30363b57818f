# NLTK's perceptron POS tagger, trained on chat text that spaCy's en_core_web_sm has tagged. Act models carry a copy.
kind: pos
spacy_model: en_core_web_sm
passes: 4
min_weight: 0.7  # smaller weights are dropped, which makes the file small and tagging quick

sources:
  - {corpus: goemotions, draw: 6000}
  - {corpus: self_dialogue, draw: 6000}
  - {corpus: sgd, draw: 2000}
  - {corpus: banking77, draw: 2000}
  - {corpus: clinc, draw: 3000}
  - {corpus: personality_chat, draw: 2500}
  - {file: ../text/train/acts.tsv}
  - {file: ../text/train/support.tsv}
