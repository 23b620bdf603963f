"""Read tables of results, whichever program wrote them."""
