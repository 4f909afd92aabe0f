"""Train a bot for one of Bastide's games, and play it on a server."""

from bastide import carcassonne, motocross, urban
from bastide._online import Account
from bastide._recording import Recording

__all__ = ["Account", "Recording", "carcassonne", "motocross", "urban"]
