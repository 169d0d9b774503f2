"""The Garou's world outside a fight: renown, packs, the Umbra and the Delirium."""
