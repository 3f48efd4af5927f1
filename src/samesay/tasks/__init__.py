"""Search, dedupe, cluster and classify, each written once for every measure."""
