"""Traces fixes to the changes that caused them, and describes each change as numbers."""
