"""Training the paper's five networks, which `samesay.architectures` runs."""
