"""Fitting a classifier to labelled and unlabelled articles, and measuring it on those set aside."""
