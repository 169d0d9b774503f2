"""Other programs' chat logs. A file is streamed, and nothing in it is run or fetched."""
