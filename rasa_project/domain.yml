version: "3.1"

intents:
  - greet
  - thank
  - goodbye
  - track_order
  - cancel
  - ask_if_bot
  - ask_for_person
  - user_is_angry
  - user_in_crisis

entities:
  - order_number

slots:
  # The plugin fills these four on every turn.
  dialogue_act: {type: text, influence_conversation: false, mappings: [{type: custom}]}
  emotion: {type: text, influence_conversation: false, mappings: [{type: custom}]}
  risk: {type: text, influence_conversation: false, mappings: [{type: custom}]}
  reply_emotion: {type: text, influence_conversation: false, mappings: [{type: custom}]}

  order_number: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: order_number}]}

forms:
  order_form:
    ignored_intents: [user_is_angry, user_in_crisis]
    required_slots: [order_number]

responses:
  utter_greet:
    - text: Hello! Tell me your news, or ask me to track an order.
  utter_welcome:
    - text: You're welcome!
  utter_goodbye:
    - text: Goodbye, and take care.
  utter_cancelled:
    - text: All right, let's leave that.
  utter_i_am_a_bot:
    - text: I'm a bot, not a person.

  # select: Rasa picks the variation by the slot, so every word is authored.
  utter_ask_order_number:
    - condition: [{type: slot, name: reply_emotion, value: sadness}]
      text: Let's find it together. What is the six-digit order number? You can also say "cancel".
    - text: What is the six-digit order number? You can also say "cancel".

  # preface: one generated sentence when the user shows feeling, then this text.
  utter_order_status:
    - text: Order {order_number} is on its way. (In this demo, every order is.)
      metadata: {emotional: preface}

  # generate: this text is sent when the generator declines, fails or is late.
  utter_small_talk:
    - text: I don't have a good answer to that, but I'm listening. I can also track an order.
      metadata: {emotional: generate}

  utter_offer_person:
    - text: I'm sorry, that sounds frustrating. Would you like to talk to a person?
      # `rasa shell` turns buttons into a menu, so there they are left out.
      channel: web_chat
      buttons:
        - {title: "Yes, a person", payload: /ask_for_person}
        - {title: "No, thanks", payload: /cancel}
    - text: I'm sorry, that sounds frustrating. Say "talk to a person" and I'll hand you over.
  utter_hand_over:
    - text: A real bot would pass you to a person now. This demo has nobody to call.

  utter_crisis:
    - text: >-
        I'm really sorry you're going through this. I'm only a bot, and you deserve help from a person. If anyone is in
        danger, please call your local emergency number now. You can find a free, confidential helpline at
        findahelpline.com.

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: false
