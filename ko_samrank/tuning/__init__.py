"""Metrics, the head search and its report."""
