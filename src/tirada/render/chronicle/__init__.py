"""A part of a table's log as one document, in HTML or Markdown. Its posts come from the gate."""
