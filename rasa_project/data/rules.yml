version: "3.1"

rules:
  - rule: greet
    steps:
      - intent: greet
      - action: utter_greet

  - rule: answer thanks
    steps:
      - intent: thank
      - action: utter_welcome

  - rule: say goodbye
    steps:
      - intent: goodbye
      - action: utter_goodbye
      - action: action_deactivate_loop
      - active_loop: null

  - rule: own up to being a bot
    steps:
      - intent: ask_if_bot
      - action: utter_i_am_a_bot

  - rule: start the order form
    steps:
      - intent: track_order
      - action: order_form
      - active_loop: order_form

  - rule: finish the order form
    condition:
      - active_loop: order_form
    steps:
      - action: order_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_order_status
      - action: action_restart  # empties the slot, so that the form asks again next time

  - rule: cancel
    steps:
      - intent: cancel
      - action: utter_cancelled
      - action: action_deactivate_loop
      - active_loop: null

  - rule: offer a person to an angry user
    steps:
      - intent: user_is_angry
      - action: utter_offer_person
      - action: action_deactivate_loop
      - active_loop: null

  - rule: hand over
    steps:
      - intent: ask_for_person
      - action: utter_hand_over
      - action: action_deactivate_loop
      - active_loop: null

  - rule: answer a crisis with authored words
    steps:
      - intent: user_in_crisis
      - action: utter_crisis
      - action: action_deactivate_loop
      - active_loop: null

  - rule: generate a reply to anything else
    steps:
      - intent: nlu_fallback
      - action: utter_small_talk
