"""What an exported script calls. tutor never runs these: each script gets a copy of the definitions that it uses.

So they import only Playwright, the standard library, each other, and the two modules of
`learners.expectations` that a replay judges by, and no two of them share a name.
"""
