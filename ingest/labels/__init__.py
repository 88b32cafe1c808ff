"""Classifiers that label articles. Applying one needs only NumPy; `training` needs SciPy too."""
