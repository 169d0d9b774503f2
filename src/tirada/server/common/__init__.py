"""What every part of the server may need: the clock, limits, addresses and refusals."""
