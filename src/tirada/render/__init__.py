"""What members may see, as text, JSON and HTML, in the reader's language."""
