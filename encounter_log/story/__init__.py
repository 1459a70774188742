"""From the log to the story: the actions in force, in order, and what the rules make of them."""
