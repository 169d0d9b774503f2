"""What the API and the page share: who asks, the guards, and downloads."""
