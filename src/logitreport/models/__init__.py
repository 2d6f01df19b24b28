"""A Design becomes a Fit: the kinds of model, the solver that refits them, and inference on any contrast."""
