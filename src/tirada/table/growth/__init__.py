"""Making a character and growing one: a proposed change to a sheet, priced and then approved."""
