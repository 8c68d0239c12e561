"""What a step must bring about. `learning` finds that in a lesson, and `verifying` holds a run to it."""
