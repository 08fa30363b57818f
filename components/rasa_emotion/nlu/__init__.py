"""The NLU pipeline components."""
