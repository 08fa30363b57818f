version: "3.1"

# Greetings, thanks, goodbyes, anger and crises need no examples: config.yml routes them by their tags.
nlu:
  - intent: track_order
    examples: |
      - track an order
      - track my order
      - track order
      - track my parcel
      - track my package
      - check my order
      - order status
      - status of my order
      - where is my order
      - where's my order
      - wheres my order
      - where is order
      - where is my parcel
      - where is my package
      - where is order [123456](order_number)
      - status of order [654321](order_number)
  - intent: cancel
    examples: |
      - cancel
      - never mind
      - nevermind
      - forget it
  - intent: ask_if_bot
    examples: |
      - are you a bot
      - are you a robot
      - are you human
      - are you a human
      - are you real
      - are you a real person
  - intent: ask_for_person
    examples: |
      - talk to a person
      - speak to a person
      - talk to a human
      - speak to a human
      - talk to an agent
      - speak to an agent
  - regex: order_number
    examples: |
      - \b\d{6}\b
