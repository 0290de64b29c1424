"""Small traces whose configurations are told apart by one number, for the tests of runs and manifests."""

from .traces import config, configurations, execution, trace


def run(uid, *uses, **metadata):
    """A trace of ttnn.add. Each use is (source, numbers), and may end with more members for its executions."""
    configs = {}
    for source, numbers, *members in uses:
        for number in numbers:
            configs.setdefault(number, []).append(execution(source, **dict(*members)))
    named = {"trace_uid": uid} if uid else {}
    return trace([config({"arg0": number}, *executions) for number, executions in configs.items()], **named, **metadata)


def usage(document):
    """Each (number, source, trace_run_ids) of an export of such traces, sorted."""
    return sorted(
        (each["arguments"]["arg0"], used["source"], used.get("trace_run_ids"))
        for _, each in configurations(document)
        for used in each["executions"]
    )


def model_names(database):
    return dict(database.sql("SELECT source_file, model_name FROM ttnn_ops.ttnn_model"))


def lead_models(database):
    return database.column("SELECT model_name FROM ttnn_ops.ttnn_model WHERE is_lead_model ORDER BY 1")
