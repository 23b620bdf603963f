"""Read tables of F tests, whichever program wrote them."""
