"""Statistics on arrays. They know nothing of AnnData."""

from .concordance import Concordance, ConcordanceDifference, compare_concordance, concordance_index

__all__ = ["Concordance", "ConcordanceDifference", "compare_concordance", "concordance_index"]
