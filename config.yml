recipe: default.v1
assistant_id: rasa-emotion-demo
language: en

pipeline:
  # The demo's few intents need only keywords. A real bot keeps its own pipeline here.
  - name: KeywordIntentClassifier
    case_sensitive: false
  - name: RegexEntityExtractor
  - name: FallbackClassifier

  - name: rasa_emotion.DialogueActClassifier
  - name: rasa_emotion.EmotionTagger
  - name: rasa_emotion.EmotionResponseSelector
    client_may_choose: true  # for the chat page's menu; leave this out of a real bot
  - name: rasa_emotion.EmotionRouter
    routes:  # the first that fits replaces the intent
      - {when: {risk: crisis}, intent: user_in_crisis}
      - {when: {emotion: anger}, min_confidence: 0.5, intent: user_is_angry}
      - {when: {intent: nlu_fallback, dialogue_act: opening}, intent: greet}
      - {when: {intent: nlu_fallback, dialogue_act: thanking}, intent: thank}
      - {when: {intent: nlu_fallback, dialogue_act: closing}, intent: goodbye}

policies:
  - name: RulePolicy
