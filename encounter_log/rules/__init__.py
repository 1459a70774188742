"""The table, and the one pure function that moves it on: `play.apply`."""
