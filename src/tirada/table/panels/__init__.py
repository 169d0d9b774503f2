"""What stands beside the log, as blocks: each panel is a function of a member's `View`.

A panel is stale once a record with a tag that its view `consulted` has changed.
"""
