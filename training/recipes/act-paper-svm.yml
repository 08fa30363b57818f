# The POS-triplet paper's model: its 17 features under a linear SVM, trained on Switchboard.
kind: act
features: [paper]
remove_stop_words: true
classifier: svm
sources: [{corpus: swda}]
