"""Classifiers, and the labels that they give articles."""
