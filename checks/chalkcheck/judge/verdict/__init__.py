"""From what the searches found to a step's verdict, and the words that it is given in."""
