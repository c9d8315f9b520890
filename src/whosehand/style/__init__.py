"""The style model: texts as directions, learnt from a pool or from labelled authors."""
