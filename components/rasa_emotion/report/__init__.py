"""The HTML report on a tracker store."""
