"""Phones as panels."""
