display_information:
  name: Rasa bot
  description: A Rasa bot that notices how you feel
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: rasa-bot
    always_online: true
oauth_config:
  scopes:
    bot: ["app_mentions:read", "channels:history", "chat:write", "groups:history", "im:history"]
settings:
  event_subscriptions:
    request_url: https://bot.example.com/webhooks/slack/webhook
    bot_events: [app_mention, message.channels, message.groups, message.im]
  interactivity:
    is_enabled: true
    request_url: https://bot.example.com/webhooks/slack/webhook
  socket_mode_enabled: false
