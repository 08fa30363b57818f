"""Edits the YAML files of an existing bot."""
