"""Hands each stage's result to the next. Start reading at `scan.py`."""
