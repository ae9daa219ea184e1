"""Names in posts, in the nine types of Salehi et al. 2017. Only `tagger` and `stand_in` need torch or spaCy."""
