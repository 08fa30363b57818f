"""Corpora, labelling, training and evaluation. Each step runs as `python -m emotion_training.STEP`."""
