"""The pages of an account, and the owner's."""
