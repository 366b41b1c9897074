"""SGS, PC, CPC, RCPC and rcpc-plus. `procedures.py` lists the phases and rules of each."""
