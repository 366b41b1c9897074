"""SGS, PC, CPC and RCPC."""
