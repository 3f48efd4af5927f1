"""Writing an ONNX model a node at a time."""

from itertools import count
from typing import Any

import numpy as np
from onnx import ValueInfoProto, helper, numpy_helper

_CONTRIB_OPERATORS = {"FusedMatMul", "MatMulIntegerToFloat", "QuickGelu"}


class Nodes:
    def __init__(self, takes: list[ValueInfoProto]) -> None:
        self.model = helper.make_model(
            helper.make_graph([], "samesay", takes, []),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)],
            ir_version=10,
        )
        self.graph = self.model.graph
        """Where new nodes go: the model's graph, or the body of a loop."""

        self._numbers = count()
        self._small_constants: dict[tuple[Any, ...], str] = {}

    def __call__(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        """Add a node, and return the name of its output. An empty name leaves an optional input out."""
        names = [value if isinstance(value, str) else self._constant(np.asarray(value)) for value in inputs]
        output = self.new_name(operator)
        domain = "com.microsoft" if operator in _CONTRIB_OPERATORS else ""
        self.graph.node.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def new_name(self, kind: str) -> str:
        return f"{kind}_{next(self._numbers)}"

    def give(self, *outputs: str) -> None:
        self.graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))

    def finish(self, *outputs: str) -> bytes:
        self.give(*outputs)
        return bytes(self.model.SerializeToString())

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant_{len(self.model.graph.initializer)}"
        if array.size <= 2:
            known = self._small_constants.setdefault((array.dtype, array.shape, array.tobytes()), name)
            if known != name:
                return known
        self.model.graph.initializer.append(numpy_helper.from_array(array, name))
        return name
