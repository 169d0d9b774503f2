"""A linked scene as each person sees it: posts, buttons and suggestions."""
