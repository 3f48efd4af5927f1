"""A Ray of two nodes on loopback, with a CPU each. It prints its address and ends when its input does."""

import sys

from ray.cluster_utils import Cluster

from samesay.distributed.connection import without_api_server

node = {"num_cpus": 1, "resources": {"TPU": 0}, "include_dashboard": False, "include_log_monitor": False}
cluster = Cluster()
with without_api_server():
    cluster.add_node(no_monitor=True, **node)
cluster.add_node(num_gpus=1, **node)  # Ray only counts GPUs, so this one need not exist.
sys.stdout.write(f"address {cluster.address}\n")
sys.stdout.flush()
sys.stdin.read()
cluster.shutdown()
