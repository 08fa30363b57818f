nlg:
  type: rasa_emotion.EmotionalNLG
