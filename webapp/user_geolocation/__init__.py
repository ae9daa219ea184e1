"""Users with known homes, the models that locate them, and the study of Salehi et al. 2017. For leads only."""
