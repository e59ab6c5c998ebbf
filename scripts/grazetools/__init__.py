"""Plots and statistics for the results of `bench`."""
