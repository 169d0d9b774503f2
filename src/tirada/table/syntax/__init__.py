"""Reading the words of a command: names, numbers, lists and quotes."""
