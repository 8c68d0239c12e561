"""A Neural Symbolic Machine, trained by Memory Augmented Policy Optimization from denotations alone."""
