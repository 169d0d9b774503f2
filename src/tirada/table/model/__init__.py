"""What a table stores: records, posts, events, and the state that they fold into."""
