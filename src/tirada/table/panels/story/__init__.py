"""What accompanies a scene's posts."""
