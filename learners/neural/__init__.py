"""What the neural backends share. Networks are written once against the array API: numpy runs them, JAX trains them.

Only `learners.neural.training` imports JAX, and nothing that ranks imports that module.
"""
