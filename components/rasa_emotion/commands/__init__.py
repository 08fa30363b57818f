"""The subcommands of `rasa-emotion`."""
