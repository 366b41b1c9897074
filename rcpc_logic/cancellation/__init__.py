"""Which paths cancel in a model that has its own DAG, after the appendix of Lee and Kocaoglu 2024.

A statement is unfaithful when it holds although the DAG has an open path between its ends. Its open paths are then
cancelled given that set. A path is UF-connecting when it is open and no part of it, the whole included, is cancelled.
"""
