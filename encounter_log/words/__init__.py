"""From what a GM types to declared facts: names, numbers, dice, spelling and input files."""
