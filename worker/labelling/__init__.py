"""Reading the stored articles for a classifier, and labelling them once it is trained."""
