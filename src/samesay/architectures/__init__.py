"""The five networks of "A Novel Hybrid Methodology of Measuring Sentence Similarity" (Yoo et al., 2021).

Their modules need the `train` extra. This one does not.
"""

CROSS_ENCODER = "cross-encoder"
ARCHITECTURES = ("lstm", "cnn-lstm", "gcnn-gru", "capsule", CROSS_ENCODER)
