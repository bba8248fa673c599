"""Opposed pools of d6."""
