"""Drawing projections as rows of text."""
