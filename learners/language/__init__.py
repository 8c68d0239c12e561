"""From a sentence to its clauses: what its words name on the page, and which of them ask, provide or only chat."""
