"""What a game is: its rules, its prompts, its words and its packs."""
