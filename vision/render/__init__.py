"""Draws dice, hands and tables, for the simulated table and for training."""
