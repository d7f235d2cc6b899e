"""Describes a snapshot's modules as numbers, from nothing later than that snapshot."""
