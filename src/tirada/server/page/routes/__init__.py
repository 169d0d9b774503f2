"""The site's pages and forms."""
