"""Heavy queries, in processes that can be killed."""
