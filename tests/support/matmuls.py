"""Small traces to replay."""

from .traces import config, tensor, trace


def product(left, right, *executions, **arguments):
    """A configuration of matmul or linear, with operands of those shapes."""
    return config({"arg0": tensor(left), "arg1": tensor(right), **arguments}, *executions)


def matmuls(*configs):
    return trace({"ttnn.matmul": list(configs)})


def shapes(answer):
    """Of each GEMM that `replay --json` lists."""
    return [(gemm["batch"], gemm["m"], gemm["k"], gemm["n"]) for gemm in answer["gemms"]]
