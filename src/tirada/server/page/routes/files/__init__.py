"""The pages that bring a file in or give one out."""
