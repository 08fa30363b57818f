# The POS-triplet paper's model: its 17 features under a random forest, trained on Switchboard.
kind: act
features: [paper]
remove_stop_words: true
classifier: forest
sources: [{corpus: swda}]
