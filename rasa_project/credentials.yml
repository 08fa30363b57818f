rest:

# The chat page, at /webhooks/web_chat/
rasa_emotion.WebChat:
  show_tags: true
  emotion_menu: true
